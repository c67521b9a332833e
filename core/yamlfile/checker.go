package yamlfile

import "slices"

// Checker validates a decoded file, and keeps the first fault that it is shown.
type Checker struct {
	File *File
	Err  error
}

// Need notes a fault at the key unless ok. The message starts with the key.
func (c *Checker) Need(ok bool, key, format string, args ...any) {
	if !ok && c.Err == nil {
		c.Err = c.File.Errorf(key, format, args...)
	}
}

// OneOf needs the value to be among the choices.
func (c *Checker) OneOf(value, key string, choices []string) {
	c.Need(slices.Contains(choices, value), key, "is %q; %s", value, Suggest(value, choices))
}
