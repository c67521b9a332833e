package wire

// SendAltered changes a message's bytes after its checksum was taken, to test
// the peer. It reports false for a connection that has no checksum.
func SendAltered(conn Conn, m Message, alter func([]byte) []byte) bool {
	switch c := conn.(type) {
	case *serialConn:
		return SendAltered(c.Conn, m, alter)
	case *stream:
		c.send(m, func(message []byte) []byte { return alter(frame(message)) })
	case *mqttConn:
		c.send(m, func(message []byte) []byte { return alter(seal(message)) })
	default:
		return false
	}
	return true
}
