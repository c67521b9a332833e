package sim

import "math"

// seconds is the time of a part that moves. It is 0 for one that is still.
func (p part) seconds() float64 { return float64(p.frame) * framePeriod.Seconds() }

// wave goes from -1 to 1, and does not repeat within any time that a camera would notice.
func wave(phase float64) float64 { return 0.6*math.Sin(phase) + 0.4*math.Sin(1.73*phase+1) }

func fraction(x float64) float64 { return x - math.Floor(x) }

func (p part) water() {
	body, now, width := hex(p.e.Fill, "#9fd0f2"), p.seconds(), float64(p.box.Dx())
	middle := func(v float64) float64 { return 0.5 + 0.14*v*wave(9*v-17*now) }
	edge := func(side float64) []point {
		return curve(func(t float64) point {
			v := 0.5 + side*(t-0.5)
			return p.at(middle(v)+side*(0.33-0.1*v+0.07*v*wave(21*v-23*now+side)), v)
		})
	}
	stream := append(edge(1), edge(-1)...)
	p.fill(stream, gradient(p.at(0.2, 0), p.at(0.8, 0), body.mix(white, 0.3).withAlpha(0.85), body.times(0.72).withAlpha(0.85)))
	for i := range 12 {
		v, aside := 0.88*fraction(hashNoise(i, 0)+(1.3+hashNoise(i, 1))*now), 0.3*hashNoise(i, 2)-0.15
		streak := white.withAlpha(0.9)
		if i%3 == 0 {
			streak = body.times(0.5).withAlpha(0.7)
		}
		p.fill(polyline(max(1.5, width/8), p.at(middle(v)+aside, v), p.at(middle(v+0.12)+aside, v+0.12)), streak)
	}
	for i := range 6 {
		age := fraction(hashNoise(i, 4) + 2.3*now)
		drop := p.at(0.5+(hashNoise(i, 5)-0.5)*age, 1-0.35*age*(1-age))
		p.fill(disc(drop, max(1, p.side()/14)), body.mix(white, 0.6))
	}
}

func (p part) steam() {
	const puffs = 9
	for i := range puffs {
		age := fraction(float64(i)/puffs + 0.57*p.seconds())
		centre := p.at(0.5+0.24*(0.3+age)*wave(5*age+7*float64(i)+2*p.seconds()), 0.92-0.72*age)
		p.softDisc(centre, p.side()*(0.16+0.24*age), hex(p.e.Fill, "#ffffff").withAlpha(0.9*min(1, 8*age)*(1-age)))
	}
}

func (p part) flame() {
	p = p.glowing(true)
	body := hex(p.e.Fill, p.e.Light, "#3f8cff")
	tongues := min(max(3*p.box.Dx()/p.box.Dy(), 1), 40)
	for i := range tongues {
		u, half := (float64(i)+0.5)/float64(tongues), 0.55/float64(tongues)
		height, lean := 0.72+0.28*wave(13*p.seconds()+9*float64(i)), 0.6*half*wave(11*p.seconds()+5*float64(i))
		tongue := func(size float64) polygon {
			return curve(func(t float64) point {
				rise := (1 - math.Cos(2*math.Pi*t)) / 2
				return p.at(u+lean*rise*size+1.25*half*size*math.Sin(2*math.Pi*t)*(1-rise*0.85), 1-rise*height*size)
			})
		}
		p.fill(tongue(1), p.downwards(body.mix(hex("#ffb040"), 0.7).withAlpha(0.7), body))
		p.fill(tongue(0.5), body.mix(white, 0.7))
	}
}

func (p part) fan() {
	const blades, degreesPerSecond = 5, 670
	centre, r, body := p.at(0.5, 0.5), p.side()/2, hex(p.e.Fill, "#8fb4d6")
	guard := hex(p.e.Border, "#b4b8bd")
	p.fill(disc(centre, r), hex("#2c2f35").withAlpha(0.85))
	// The blades of a fan that turns are smeared and faint.
	width, opacity := 44.0, 1.0
	if p.moving {
		width, opacity = 60, 0.55
	}
	for i := range blades {
		angle := 360*float64(i)/blades + math.Mod(degreesPerSecond*p.seconds(), 360)
		p.fill(curve(func(t float64) point {
			out := math.Pow(math.Sin(math.Pi*t*0.999), 0.45)
			return centre.polar(0.9*r*out, angle+width*1.25*(t-0.5)+22*out)
		}), body.withAlpha(opacity))
	}
	for angle := 0.0; angle < 360; angle += 15 {
		p.fill(polyline(max(1, r/110), centre, centre.polar(r, angle)), guard)
	}
	p.fill(disc(centre, r*0.61).withHole(disc(centre, r*0.595)), guard)
	p.fill(disc(centre, r).withHole(disc(centre, r*0.95)), guard)
	p.fill(disc(centre, r*0.2), guard.mix(white, 0.5))
}

// ribbons hang straight from the top of the box, or flutter.
func (p part) ribbons() {
	count := min(max(2*p.box.Dx()/p.box.Dy(), 3), 12)
	for i := range count {
		u, room := (float64(i)+0.5)/float64(count), 0.5/float64(count)
		ribbon := curve(func(t float64) point {
			if !p.moving {
				return p.at(u, 0.97*t)
			}
			phase := 12*p.seconds() + 4*float64(i)
			return p.at(u+room*math.Sqrt(t)*wave(7*t-phase), t*(0.72+0.2*wave(phase)))
		})
		p.fill(polyline(max(2, p.side()/12), ribbon...), hex(p.e.Fill, "#d8342c").times(1-0.12*float64(i%2)))
	}
}
