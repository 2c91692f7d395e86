package vision

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

const (
	maxReply      = 8 << 20
	maxRetryAfter = time.Minute
)

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"` // a string, or parts
}

func (m Model) withImage(text, mime string, data []byte) message {
	image := map[string]string{"url": "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data)}
	if detail := families[m.Family].detail; detail != "" {
		image["detail"] = detail
	}
	return message{"user", []any{map[string]any{"type": "image_url", "image_url": image}, map[string]string{"type": "text", "text": text}}}
}

// body is a request in the dialect of the model's family. The person's extra members have the last word.
func (m Model) body(messages []message, wantJSON bool) members {
	family := families[m.Family]
	request := members{"model": m.Name, "messages": messages}
	if !family.noTemperature || m.Temperature != 0 {
		request["temperature"] = m.Temperature
	}
	if wantJSON && family.jsonMode && !m.NoJSONMode {
		request["response_format"] = members{"type": "json_object"}
	}
	if family.reasoning != nil && m.Reasoning != ReasoningDefault {
		maps.Copy(request, family.reasoning(m))
	}
	maps.Copy(request, family.extra)
	maps.Copy(request, m.ExtraBody)
	return request
}

// chat returns the model's answer. It tries again after a fault of the network or the server.
func (m Model) chat(ctx context.Context, messages []message, wantJSON bool) (string, error) {
	body, err := json.Marshal(m.body(messages, wantJSON))
	if err != nil {
		return "", invalid("the model's extra body: %w", err)
	}
	for attempt := 0; ; attempt++ {
		answer, delay, err := m.attempt(ctx, body)
		switch {
		case ctx.Err() != nil:
			return "", fault.From(context.Cause(ctx))
		case err == nil || delay < 0 || attempt >= *m.Retries:
			return answer, err
		case delay > maxRetryAfter:
			return "", fault.New(fault.Unavailable, "the vision model asks to be left alone for %s; try again then", delay.Round(time.Second))
		}
		_ = wait.Sleep(ctx, delay) // the next attempt reports the end of ctx
	}
}

// attempt also says how long to wait before another, or with a negative time that none would help.
func (m Model) attempt(ctx context.Context, body []byte) (answer string, delay time.Duration, _ error) {
	ctx, cancel := context.WithTimeout(ctx, m.Timeout)
	defer cancel()
	response, data, err := m.post(ctx, body) //nolint:bodyclose // post has read and closed it
	if errors.Is(err, context.DeadlineExceeded) {
		return "", m.RetryInterval, fault.New(fault.Timeout, "the vision model did not answer within %s", m.Timeout)
	} else if err != nil {
		return "", m.RetryInterval, fault.New(fault.Unavailable, "the vision model could not be reached: %s", m.quote(err.Error()))
	}
	var reply struct {
		Choices []struct {
			Message      said
			FinishReason string `json:"finish_reason"`
		}
	}
	switch status := response.StatusCode; {
	case status != http.StatusOK:
		if delay = -1; status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
			delay = retryAfter(response.Header.Get("Retry-After"), m.RetryInterval)
		}
		return "", delay, fault.New(fault.Unavailable, "the vision model answered %d: %s", status, m.quote(string(data)))
	case json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 || reply.Choices[0].Message.text() == "":
		return "", m.RetryInterval, fault.New(fault.Unavailable, "the vision model gave no answer: %s", m.quote(string(data)))
	case reply.Choices[0].FinishReason == "length":
		return "", -1, fault.New(fault.Unavailable, "the vision model's answer was cut off at its token limit; ask for less")
	}
	return reply.Choices[0].Message.text(), 0, nil
}

// said is a model's message.
type said struct {
	Content          json.RawMessage // a string, or parts
	Reasoning        any
	ReasoningContent string `json:"reasoning_content"`
}

// text takes the reasoning only where there is nothing else: some servers file the whole answer under it.
func (s said) text() (text string) {
	var parts []struct {
		Text    string
		Thought bool
	}
	if json.Unmarshal(s.Content, &text) != nil && json.Unmarshal(s.Content, &parts) == nil {
		var joined strings.Builder
		for _, part := range parts {
			if !part.Thought {
				joined.WriteString(part.Text)
			}
		}
		text = joined.String()
	}
	reasoning, _ := s.Reasoning.(string)
	return cmp.Or(strings.TrimSpace(text), strings.TrimSpace(s.ReasoningContent), strings.TrimSpace(reasoning))
}

func (m Model) post(ctx context.Context, body []byte) (*http.Response, []byte, error) {
	address, _ := url.Parse(m.BaseURL) // resolve has checked it
	if !strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions") {
		address = address.JoinPath("chat", "completions")
	}
	if query := address.Query(); len(m.Query) > 0 {
		for name, value := range m.Query {
			query.Set(name, value)
		}
		address.RawQuery = query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	if request.Header.Set("Content-Type", "application/json"); m.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+m.APIKey)
	}
	for name, value := range m.Headers {
		request.Header.Set(name, value)
	}
	// A redirect would take the picture somewhere that the person did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if proxy, _ := url.Parse(m.Proxy); m.Proxy != "" {
		client.Transport = &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true}
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, nil, failure.Err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response, data, err
}

func retryAfter(header string, otherwise time.Duration) time.Duration {
	if seconds, err := strconv.ParseUint(strings.TrimSpace(header), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(header); err == nil {
		return max(time.Until(when), 0)
	}
	return otherwise
}

// quote shows what the endpoint said, which may repeat the key, or a header that serves as one.
func (m Model) quote(text string) string {
	for _, secret := range slices.AppendSeq([]string{m.APIKey}, maps.Values(m.Headers)) {
		if secret != "" && (secret == m.APIKey || len(secret) >= 8) {
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return quote(text)
}
