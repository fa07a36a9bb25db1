#!/usr/bin/env bash
# Records testdata/service/ into the current folder. Usage: record-service.sh JDK8_HOME JDK21_HOME
set -euo pipefail
jdk8=$1
jdk21=$2
classes=$(mktemp -d)
trap 'rm -r "$classes"' EXIT
"$jdk8/bin/javac" -d "$classes" "$(dirname "$0")/Service.java"

# NAME FLAG...
record() {
  "$jdk21/bin/java" "${@:2}" "-Xlog:gc:file=$1-$mode.log:time,uptime" -cp "$classes" Service "$mode" 60 &
}

for mode in steady leak cache; do
  record g1 -XX:+UseG1GC -Xms192m -Xmx192m -Xmn16m
  record serial -XX:+UseSerialGC -Xms160m -Xmx160m -Xmn16m
  record parallel -XX:+UseParallelGC -Xms160m -Xmx160m -Xmn16m
  record zgc -XX:+UseZGC -Xmx256m
  record shenandoah -XX:+UseShenandoahGC -Xmx256m
  "$jdk8/bin/java" -XX:+UseConcMarkSweepGC -Xms192m -Xmx192m -Xmn16m -XX:+PrintGCDetails \
    -XX:CMSInitiatingOccupancyFraction=65 -XX:+UseCMSInitiatingOccupancyOnly \
    "-Xloggc:cms-$mode.log" -cp "$classes" Service "$mode" 60 &
  wait
done
gzip --best --no-name ./*.log
