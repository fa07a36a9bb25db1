// A catalog that is rebuilt entry by entry: catalog SCENARIO LIVE_MIB WORK_MIB
// It prints the runtime's own figures when it ends.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
)

type entry struct {
	related *entry
	text    [56]byte
}

const perMiB = 1 << 20 / 64

var leaked []*entry

// Waits for ever, with about 5 KB of its stack in use.
func wait(depth int, never chan byte) byte {
	var frame [512]byte
	if depth == 0 {
		return <-never
	}
	frame[depth] = wait(depth-1, never)
	return frame[depth] + frame[frame[depth]]
}

func main() {
	scenario := os.Args[1]
	live, _ := strconv.Atoi(os.Args[2])
	work, _ := strconv.Atoi(os.Args[3])
	catalog := make([]*entry, live*perMiB/2)
	never := make(chan byte)
	for i := 0; scenario == "goroutines" && i < 20000; i++ {
		go wait(10, never)
	}
	sum := uint32(1)
	for i := 0; i < work*perMiB/2; i++ {
		made := &entry{related: &entry{}}
		for round := 0; round < 3; round++ {
			for k := range made.text {
				sum = sum*31 + uint32(k)
				made.text[k] = byte(sum)
			}
		}
		catalog[i%len(catalog)] = made
		if scenario == "leak" && i%40 == 0 {
			leaked = append(leaked, made)
		}
		if scenario == "goroutine-leak" && i%5000 == 0 {
			go wait(10, never)
		}
		if scenario == "forced" && i%(4*perMiB) == 0 {
			runtime.GC()
		}
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Println("NumGC", stats.NumGC, "NumForcedGC", stats.NumForcedGC, "PauseTotalNs", stats.PauseTotalNs,
		"TotalAlloc", stats.TotalAlloc, "entries", len(catalog)+len(leaked))
}
