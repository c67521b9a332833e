// Package textfile undoes what editors and operating systems do to text.
package textfile

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode is for a file that a person has saved. It returns UTF-8 with LF line ends and no byte-order
// mark, from UTF-8, UTF-16 with a mark, or Windows-1252, in which spreadsheets save CSV.
func Decode(data []byte) []byte {
	unmarked := encoding.Nop
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data) // These decoders replace what they cannot read.
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// UTF8 is for a format that allows no other encoding, such as JSON or PEM. It drops a byte-order mark.
func UTF8(data []byte) ([]byte, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8")
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}
