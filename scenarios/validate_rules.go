package scenarios

import (
	"slices"
	"strconv"
	"time"

	"tci/core/yamlfile"
)

const minAfter = 10 * time.Millisecond

func (c *checker) text(text, key string) {
	const longest = 1000
	c.Need(len(text) <= longest, key, "is over the limit of %d bytes", longest)
	for _, match := range Placeholder.FindAllStringSubmatch(text, -1) {
		c.variable(match[1], key)
		c.optional(match[2], key, formats)
	}
}

func (c *checker) values(values Values, parent string) {
	for name, allowed := range values {
		key := parent + "." + name
		c.variable(name, key)
		c.Need(len(allowed) > 0, key, `has no value; put quotes round a comparison, such as ">=3"`)
		for _, pattern := range allowed {
			c.text(pattern, key)
			operator, a, b := comparison(pattern)
			wellFormed := operator == "" || operator == "!=" || (numeric(a) && (b == "" || numeric(b)))
			c.Need(wellFormed, key, `compares with no whole number; write it as ">=3" or 3..7`)
		}
	}
}

func numeric(operand string) bool {
	_, err := strconv.Atoi(operand)
	return err == nil || Placeholder.MatchString(operand)
}

func (c *checker) condition(condition Condition, key string) {
	c.values(condition.When, key+".when")
	c.values(condition.Unless, key+".unless")
}

func (c *checker) rules(rules []Rule, list string, timed bool) {
	for i, rule := range rules {
		c.rule(rule, yamlfile.Item(list, i), timed)
	}
}

func (r Rule) changes() bool {
	return len(r.Copy)+len(r.Set)+len(r.Add)+len(r.Append)+len(r.Toggle)+len(r.Cycle) > 0
}

func (c *checker) rule(rule Rule, key string, timed bool) {
	c.condition(rule.Condition, key)
	c.Need(rule.After == 0 || (timed && rule.After >= minAfter), key+".after",
		"must be at least %s, and belongs under the top-level rules", minAfter)
	for name, from := range rule.Copy {
		c.variable(name, key+".copy."+name)
		c.variable(from, key+".copy."+name)
	}
	for name, value := range rule.Set {
		c.variable(name, key+".set."+name)
		c.text(value, key+".set."+name)
	}
	for name, amount := range rule.Add {
		c.number(name, key+".add."+name)
		c.Need(-MaxNumber <= amount && amount <= MaxNumber, key+".add."+name, "must be within ±%d", MaxNumber)
	}
	for name, digit := range rule.Append {
		c.number(name, key+".append."+name)
		c.Need(digit >= 0 && digit <= 9, key+".append."+name, "must be one digit")
	}
	for _, name := range rule.Toggle {
		c.variable(name, key+".toggle")
		start := c.State[name]
		c.Need(Opposite(start) != start, key+".toggle", "knows no opposite of %s; use `cycle: {%s: [one, other]}`", start, name)
	}
	for name, values := range rule.Cycle {
		c.variable(name, key+".cycle."+name)
		c.Need(distinct(values), key+".cycle."+name, "needs two or more values, each once")
	}
	if b := rule.Beep; b != nil {
		c.Need(b.Hz == 0 || (b.Hz >= 500 && b.Hz <= 6000), key+".beep", "needs a pitch of 500 to 6000 Hz, as in `beep: 2400`")
		c.Need(b.Length == 0 || (b.Length >= minAfter && b.Length <= 10*time.Second), key+".beep.length", "must be %s to 10s", minAfter)
		c.Need(b.Count >= 0 && b.Count <= 20, key+".beep.count", "must be 1 to 20")
	}
}

func distinct(values []string) bool {
	return len(values) >= 2 && len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values)
}
