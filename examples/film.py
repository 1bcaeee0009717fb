"""A keyframed film: slime moulds grow a network, the camera dives in, and their habits change.

It also saves the scene, from which the command line makes the same film at any size:

    throng run film.toml --video film.mp4 --skip 60 --every 3 --size 3840x2160
"""

import argparse

import throng
from throng import Camera, Keyframe, Value

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("output", nargs="?", default="film.webp", help="a .webp, .mp4, .webm or .mov")
parser.add_argument("--quick", action="store_true", help="a rough version, in seconds")
arguments = parser.parse_args()

width, height = (160, 90) if arguments.quick else (640, 360)
whole = Camera(centre=[width / 2, height / 2], zoom=1)
close = Camera(centre=[0.6 * width, 0.45 * height], zoom=2.5, roll=20)
# Each agent's last steps as a thread of light, which stays sharp however close the camera comes.
threads: dict[str, Value] = {
    "draw_as": "paths",
    "shutter": 6,
    "line_width": 0,
    "tone_curve": "film",
    "glow": 0.4,
}
embers: dict[str, Value] = {
    "colour": ["#ff1808", "#ff5010", "#ffa030"],
    "sensor_distance": 9,
    "turn": 0.785,
}
frost: dict[str, Value] = {
    "colour": ["#4060ff", "#40e0ff", "#e080ff"],
    "sensor_distance": 24,
    "turn": 0.25,
}
timeline = [
    Keyframe(150, camera=whole),
    Keyframe(300, embers, close, ease="smooth"),
    Keyframe(420, frost, close, ease="smooth"),
    Keyframe(600, camera=whole, ease="smooth"),
]

with throng.local() as client:
    slime = client.create(
        "physarum",
        {**threads, **embers, "width": width, "height": height, "agents": width * height // 4},
        preset="veins",
        seed=1,
        steps=660,
        camera=whole,
        keyframes=timeline,
    )
    slime.save_scene("film.toml")
    every = 60 if arguments.quick else 3
    video = slime.save_video(arguments.output, every=every, skip=60, size=(2 * width, 2 * height))
    print(f"Wrote {video.frames} frames to {arguments.output}, and the scene to film.toml")
