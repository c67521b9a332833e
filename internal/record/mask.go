package record

import "regexp"

// A JSON string, with the colon that follows it if it is a key.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// mask hides the secrets in string values only. A password such as 1234 may
// also be part of a number, or of a key, and those must stay whole.
func (r *Run) mask(encoded []byte) []byte {
	return jsonString.ReplaceAllFunc(encoded, func(literal []byte) []byte {
		if literal[len(literal)-1] == ':' {
			return literal
		}
		return []byte(r.secrets.Apply(string(literal)))
	})
}
