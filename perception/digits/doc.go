// Package digits reads seven-segment displays, LED or LCD, with no model.
package digits
