package yamlfile

import "reflect"

// Pairs is a mapping that keeps its order.
type Pairs[T any] []Pair[T]

// Pair is one key of Pairs.
type Pair[T any] struct {
	Name  string
	Value T
}

type growing interface {
	add(name string) reflect.Value
}

func (p *Pairs[T]) add(name string) reflect.Value {
	*p = append(*p, Pair[T]{Name: name})
	return reflect.ValueOf(&(*p)[len(*p)-1].Value).Elem()
}

func isPairs(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[growing]())
}
