#!/usr/bin/python3
"""Measures rheum's live sound from outside, under an Xvfb and a PulseAudio of its own.

    bench/latency.py target/release/rheum [--film-seconds N] [--only keys|game-film|view-film]

A key is timed from the call that presses it, a picture from when the X server has it, and a sound
from when the null sink plays it. It needs the packages that .ci/run installs.
"""

import argparse
import ctypes
import os
import random
import signal
import struct
import subprocess
import tempfile
import threading
import time
import wave
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import Image

RATE = 48_000
# Beeps are louder than the first level. The music lies between the two.
BEEP_LEVEL, MUSIC_LEVEL = 6000, 60
KEY_GOAL_MS, FILM_GOAL_MS = 60, 40


class Desktop:
    """An X server with a window manager, and a sound server whose output is recorded."""

    def __init__(self, stack):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home = str(self.folder)
        self.env = dict(os.environ, HOME=home, XDG_RUNTIME_DIR=home, XDG_DATA_HOME=home)
        self.env.update(PULSE_SERVER=f"{home}/socket", ALSA_CONFIG_PATH=f"{home}/alsa.conf")
        self.env.pop("WAYLAND_DISPLAY", None)
        (self.folder / "alsa.conf").write_text("pcm.!default { type pulse }")
        (self.folder / "pulse.pa").write_text(
            f"load-module module-native-protocol-unix auth-anonymous=1 socket={home}/socket\n"
            f"load-module module-null-sink sink_name=out rate={RATE} norewinds=1\n"
        )
        line = "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24"
        self.xvfb = self.start(line.split(), stdout=subprocess.PIPE)
        self.env["DISPLAY"] = ":" + self.xvfb.stdout.readline().decode().strip()
        self.start(["openbox", "--sm-disable"])
        self.wait_for("xdotool get_num_desktops")
        self.x11, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.x11.XOpenDisplay.restype = self.x11.XGetImage.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.x11.XOpenDisplay(self.env["DISPLAY"].encode()))
        stack.callback(self.x11.XCloseDisplay, self.display)
        self.chunks = []
        self.start_sound()

    def start(self, words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        process = subprocess.Popen(words, cwd=self.folder, env=self.env, stdout=stdout, stderr=stderr)
        self.stack.callback(end, process)
        return process

    def wait_for(self, line):
        for _ in range(600):
            if subprocess.run(line.split(), env=self.env, capture_output=True).returncode == 0:
                return
            time.sleep(0.1)
        raise SystemExit(f"`{line}` never succeeded")

    def start_sound(self):
        line = "pulseaudio -n --file=pulse.pa --daemonize=no --exit-idle-time=-1 --use-pid-file=no"
        self.pulse = self.start(line.split())
        self.wait_for("pactl get-sink-volume out")
        line = f"parec -d out.monitor --raw --format=s16le --channels=1 --rate={RATE} --latency-msec=10"
        recorder = self.start(line.split(), stdout=subprocess.PIPE)
        threading.Thread(target=self.record, args=[recorder.stdout], daemon=True).start()
        self.chunks.clear()
        while not self.chunks:
            time.sleep(0.1)

    def record(self, pipe):
        """The sink's monitor gives each piece of sound as the sink begins to play it."""
        while data := os.read(pipe.fileno(), 1 << 16):
            self.chunks.append((time.monotonic(), np.abs(np.frombuffer(data, "<i2").astype(int))))

    def open(self, words):
        process = self.start(words, stderr=None)
        self.wait_for("xdotool getactivewindow")
        return process

    def press(self, name):
        symbol = ctypes.c_ulong(self.x11.XStringToKeysym(name.encode()))
        code = self.x11.XKeysymToKeycode(self.display, symbol) & 0xFF
        pressed_at = time.monotonic()
        for is_down in (1, 0):
            self.xtest.XTestFakeKeyEvent(self.display, code, is_down, ctypes.c_ulong(0))
        self.x11.XFlush(self.display)
        return pressed_at

    def is_white(self):
        """Whether the picture is, at a place that the pointer does not cover."""
        root, planes = ctypes.c_ulong(self.x11.XDefaultRootWindow(self.display)), ctypes.c_ulong(-1)
        image = ctypes.c_void_p(self.x11.XGetImage(self.display, root, 400, 300, 1, 1, planes, 2))
        blue = self.x11.XGetPixel(image, 0, 0) & 0xFF
        self.x11.XDestroyImage(image)
        return blue > 127

    def beeps_since(self, start):
        times, last_loud = [], 0.0
        for arrived, levels in list(self.chunks):
            loud = arrived + np.flatnonzero(levels > BEEP_LEVEL) / RATE
            if loud.size:
                if loud[0] - last_loud > 0.15 and loud[0] > start:
                    times.append(loud[0])
                last_loud = loud[-1]
        return np.array(times)

    def longest_gap_ms(self, start):
        levels = np.concatenate([levels for arrived, levels in list(self.chunks) if arrived > start])
        heard = np.concatenate([[0], np.flatnonzero(levels > MUSIC_LEVEL), [levels.size]])
        return 1000 * np.diff(heard).max() / RATE


def end(process):
    process.terminate()
    process.send_signal(signal.SIGCONT)
    process.wait()


def freeze(process, seconds):
    process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    process.send_signal(signal.SIGCONT)


def write_beeps(path, seconds):
    """A beep of 30 ms at the start of each second."""
    frames = np.arange(int(seconds * 22_050))
    samples = 30_000 * np.sin(frames * 0.5) * (frames % 22_050 < 660)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 22_050, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def write_organ_note(path):
    """One note of over an hour."""
    track = bytes.fromhex("00c013 00904550 b0800080 4500 00ff2f00")
    path.write_bytes(b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96) + b"MTrk" + struct.pack(">I", len(track)) + track)


def report(work, millis, expected, goal):
    if len(millis) == 0:
        return print(f"{work:42} nothing was heard  MISSED")
    least, median, most = np.percentile(millis, [0, 50, 100])
    verdict = "MISSED" if max(-least, most) > goal or len(millis) < expected else ""
    print(f"{work:42} {least:6.1f} {median:6.1f} {most:6.1f}  {len(millis):3} of {expected:3}  {verdict}", flush=True)


def measure_keys(desktop, options):
    write_beeps(desktop.folder / "beep.wav", 0.05)
    write_organ_note(desktop.folder / "note.mid")
    (desktop.folder / "game.rheum").write_text(
        'sound beep "beep.wav"; sound note "note.mid"\n'
        "on start { start-music note }; on key { start-sound beep }\n"
    )
    game = desktop.open([options.rheum, "run", "--sound", "adlib+dac"])

    def time_keys(work, count=15):
        time.sleep(2)
        delays = []
        for _ in range(count):
            pressed_at = desktop.press("z")
            time.sleep(0.35 + random.random() / 20)
            delays.extend(1000 * (desktop.beeps_since(pressed_at)[:1] - pressed_at))
        report(work, delays, count, KEY_GOAL_MS)

    time_keys("Key to sound", 60)
    start = time.monotonic()
    for key in ("F2", "F2"):
        # A change of mode makes the window draw, and then it waits for the frozen X server.
        desktop.press(key)
        time.sleep(0.005)
        freeze(desktop.xvfb, 1)
        time.sleep(0.5)
    print(f"{'Longest gap while the picture is stalled':42} {desktop.longest_gap_ms(start):20.1f}")
    time_keys("  after that stall")
    freeze(game, 0.4)
    time_keys("  after the whole program was stopped")
    for key in ("space", "space"):
        desktop.press(key)
        time.sleep(1)
    time_keys("  after a pause")
    end(desktop.pulse)
    time.sleep(2)
    desktop.start_sound()
    time_keys("  after the sound server was restarted")


def measure_film(desktop, options, work, words):
    seconds = options.film_seconds
    frames = [Image.new("L", (32, 20), 255 * (second % 2)) for second in range(seconds)]
    frames[0].save(desktop.folder / "a.gif", save_all=True, append_images=frames[1:], duration=1000)
    write_beeps(desktop.folder / "a.wav", seconds)
    (desktop.folder / "game.rheum").write_text(
        'sound track "a.wav"; film a "a.gif" { sound track }; on start { play-film a }\n'
    )
    desktop.open([options.rheum, *words])
    while not desktop.is_white():
        time.sleep(0.01)
    start, was_white, changes = time.monotonic(), True, []
    while time.monotonic() < start + seconds - 2.5:
        if desktop.is_white() != was_white:
            was_white = not was_white
            changes.append(time.monotonic())
        time.sleep(0.001)
    beeps = desktop.beeps_since(start)
    lags = [1000 * min(beeps - change, key=abs) for change in changes] if beeps.size else []
    report(work, lags, seconds - 3, FILM_GOAL_MS)


WORKS = {
    "keys": measure_keys,
    "game-film": lambda *both: measure_film(*both, "Sound after picture, in a game", "run --sound adlib+dac".split()),
    "view-film": lambda *both: measure_film(*both, "Sound after picture, in `view`", "view a.gif --music a.wav --sound dac".split()),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rheum", type=os.path.abspath)
    parser.add_argument("--film-seconds", type=int, default=180)
    parser.add_argument("--only", choices=WORKS)
    options = parser.parse_args()
    print(f"{'ms':42} {'least':>6} {'median':>6} {'most':>6}")
    for name in [options.only] if options.only else WORKS:
        with ExitStack() as stack:
            WORKS[name](Desktop(stack), options)


if __name__ == "__main__":
    main()
