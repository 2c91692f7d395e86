package reins

import (
	"reflect"
	"runtime/debug"
)

// Version is the version of this module in the running program, or "devel" where the build recorded none.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		path := reflect.TypeFor[Options]().PkgPath()
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == path && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
