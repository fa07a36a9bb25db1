"use strict";
/* exported sizeText, rateText, millisText, clockText */

/** @param {number} number */
function threeDigits(number) {
  return String(Number(number.toPrecision(Math.abs(number) >= 1000 ? 4 : 3)));
}

/** @param {number} bytes */
function sizeText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${threeDigits(bytes / 1024 ** power)} ${units[power]}`;
}

/** @param {number} bytes */
function rateText(bytes) {
  return `${sizeText(bytes)}/s`;
}

/** @param {number} millis */
function millisText(millis) {
  if (millis < 999.5) return `${threeDigits(millis)} ms`;
  return millis < 180e3 ? `${threeDigits(millis / 1e3)} s` : `${threeDigits(millis / 60e3)} min`;
}

/**
 * A moment on the log's own clock, or else as the time since the run's start.
 * @param {Timeline} timeline
 * @param {number} seconds since the run's start
 * @param {number} step the finest difference to show, in seconds; 0 for the whole date
 */
function clockText(timeline, seconds, step) {
  if (timeline.start === null) return `${seconds.toFixed(step >= 1 ? 0 : 3)} s`;
  const millis = Date.parse(timeline.start) + timeline.zoneMinutes * 60e3 + Math.round(seconds * 1e3);
  const date = new Date(millis).toISOString().replace("T", " ");
  if (step === 0) return date.slice(0, 23);
  return date.slice(step >= 3 * 3600 ? 5 : 11, step >= 60 ? 16 : step >= 1 ? 19 : 23);
}
