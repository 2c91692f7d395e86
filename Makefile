GO ?= go
GOLANGCI_VERSION := v2.16.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
APPS := internal/realpages/apps
COMPONENTS := annotate/testdata
PEERS := internal/bench/peers

# Suites with a real browser run one package at a time, since each keeps two cores busy.
E2E = $(GO) test -race -count=1 -tags e2e -p 1 -timeout 30m $(TESTFLAGS)
NEED := .ci/need
NPM_CI := npm ci --no-audit --no-fund

.NOTPARALLEL:
.PHONY: build demo test test-unit test-browser test-extension test-adapters test-internal bench lint lint-go lint-js docs apps components test-tools clean

build:
	CGO_ENABLED=0 $(GO) build -o bin/reins ./cmd/reins

demo:
	@$(NEED) browser
	$(GO) run ./examples/demo

test: test-unit test-browser test-extension test-adapters test-internal

test-unit:
	@$(NEED) gcc
	$(GO) test -race $(TESTFLAGS) ./...

test-browser: test-tools apps components
	$(E2E) ./browser/... ./annotate/...

# The browser suite again, through the extension.
test-extension: test-tools apps
	$(E2E) ./browser -extension

test-adapters: test-tools
	$(E2E) ./adapters/... ./cmd/... ./examples/...

test-internal: test-tools apps
	$(E2E) ./internal/...

test-tools:
	@$(NEED) gcc browser chromium-l10n python3.11-doc postgresql-doc-15 xvfb fonts-noto-cjk fonts-noto-color-emoji

apps: $(APPS)/node_modules/.package-lock.json
	cd $(APPS) && npm run build

components: $(COMPONENTS)/node_modules/.package-lock.json
	cd $(COMPONENTS) && npm run build

# BENCH passes flags to the benchmark; see "go run ./internal/bench -h".
bench: build test-tools apps $(PEERS)/node_modules/.package-lock.json
	$(GO) run ./internal/bench -reins bin/reins $(BENCH)

lint: lint-go lint-js

lint-go: $(GOLANGCI)
	$(GOLANGCI) run
	GOOS=windows CGO_ENABLED=0 $(GO) vet ./...
	GOOS=darwin CGO_ENABLED=0 $(GO) vet ./...

lint-js: node_modules/.package-lock.json
	npm run --silent lint

docs:
	$(GO) test ./adapters/toolset -run TestReferenceIsCurrent -update

clean:
	rm -rf bin .tools node_modules $(APPS)/node_modules $(APPS)/dist $(COMPONENTS)/node_modules $(COMPONENTS)/dist $(PEERS)/node_modules

$(GOLANGCI):
	GOBIN=$(abspath $(@D)) CGO_ENABLED=0 $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

node_modules/.package-lock.json $(APPS)/node_modules/.package-lock.json $(COMPONENTS)/node_modules/.package-lock.json $(PEERS)/node_modules/.package-lock.json: %node_modules/.package-lock.json: %package-lock.json
	@$(NEED) npm
	cd ./$* && $(NPM_CI)
