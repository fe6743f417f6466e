// The sound and the buzz of Fire.

import { h } from "../lib/dom.js";
import { redraw } from "../lib/page.js";
import { recall, remember } from "../lib/storage.js";

const MUTED = "vatra.muted";

/** @type {AudioContext | undefined} */
let audio;

// Browsers allow neither sound nor vibration before the player has touched the page.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    audio.resume();
  });
}

export function soundAlarm() {
  if (recall(MUTED) || !audio) return;
  navigator.vibrate?.([200, 60, 200]);
  const now = audio.currentTime;
  const siren = new OscillatorNode(audio, { type: "sawtooth", frequency: 520 });
  const volume = new GainNode(audio, { gain: 0.3 });
  siren.frequency.exponentialRampToValueAtTime(1200, now + 0.25);
  volume.gain.exponentialRampToValueAtTime(0.01, now + 0.6);
  siren.connect(volume).connect(audio.destination);
  siren.start();
  siren.stop(now + 0.6);
}

export function muteButton() {
  const toggle = () => {
    remember(MUTED, !recall(MUTED));
    redraw();
  };
  return h("button.quiet", { key: "mute", onclick: toggle }, recall(MUTED) ? "Unmute" : "Mute");
}
