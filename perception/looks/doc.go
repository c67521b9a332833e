// Package looks finds an object that the robot saw on an earlier visit, and says which of its stored looks it has now.
package looks
