"""Runs, measures and films swarm simulations on a Throng server.

    import throng

    with throng.local() as client:
        flock = client.create("vicsek", noise=1.5)
        flock.step(500)
        print(flock.stats()["order"])
        flock.save_picture("flock.png")

The names listed here, and the messages in `throng.v1`, are the public API.
"""

from throng.client import Client, connect, local
from throng.errors import (
    AbortedError,
    AccessError,
    AlreadyExistsError,
    InvalidInputError,
    LimitError,
    NotFoundError,
    SimulationFailedError,
    ThrongError,
    ThrongWarning,
    UnavailableError,
    VersionError,
)
from throng.experiments import Experiment, RunError
from throng.histograms import Histogram
from throng.keyframes import Keyframe
from throng.parameters import Parameters
from throng.pictures import Picture
from throng.simulation import Simulation
from throng.status import Profile, Status
from throng.sweeps.plan import Plan, Range
from throng.sweeps.plan_file import read_plan
from throng.sweeps.results import SweepResults
from throng.sweeps.sweep import SweepError, sweep
from throng.v1.camera_pb2 import Camera
from throng.values import Value
from throng.version import VERSION
from throng.video import Video

__version__ = VERSION

__all__ = [
    "AbortedError",
    "AccessError",
    "AlreadyExistsError",
    "Camera",
    "Client",
    "Experiment",
    "Histogram",
    "InvalidInputError",
    "Keyframe",
    "LimitError",
    "NotFoundError",
    "Parameters",
    "Picture",
    "Plan",
    "Profile",
    "Range",
    "RunError",
    "Simulation",
    "SimulationFailedError",
    "Status",
    "SweepError",
    "SweepResults",
    "ThrongError",
    "ThrongWarning",
    "UnavailableError",
    "Value",
    "VersionError",
    "Video",
    "connect",
    "local",
    "read_plan",
    "sweep",
]
