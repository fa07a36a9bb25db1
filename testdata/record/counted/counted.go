// For each number that it reads, allocates that many MiB and prints its collections so far. With an
// argument, it also writes numbered lines to standard error all the while.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"time"
)

var last []byte

func main() {
	if len(os.Args) > 1 {
		go func() {
			for i := 1; ; i++ {
				log.Println("line", i)
				time.Sleep(50 * time.Microsecond)
			}
		}()
	}
	for mebibytes := 0; ; {
		if _, err := fmt.Scan(&mebibytes); err != nil {
			return
		}
		for i := 0; i < mebibytes*256; i++ {
			last = make([]byte, 4096)
		}
		runtime.GC()
		var statistics runtime.MemStats
		runtime.ReadMemStats(&statistics)
		fmt.Println(statistics.NumGC)
	}
}
