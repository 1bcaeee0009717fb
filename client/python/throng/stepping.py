"""Does each step exactly once, though a lost link or a lapsed lease cuts the call short."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from throng import versions
from throng.errors import AbortedError, InvalidInputError, NotFoundError, UnavailableError
from throng.leases import Leases
from throng.link import MOST_TRIES, Link
from throng.v1 import service_pb2 as api
from throng.v1.simulation_pb2 import Simulation

# The steps of a run that only its condition ends.
ENDLESS = 2**64 - 1
# For this long, a Step's answer says where the next starts, which spares a loop half of its calls.
_FRESH_SECONDS = 0.05


# Gets the steps that are left of a leg, and the total that is done at its end.
Attempt = Callable[[int, int], api.StepResponse]


@dataclass(frozen=True)
class Course:
    """How far to go, and where to stop: after `skip`, after each `every` more, and at the end."""

    steps: int
    every: int
    until: str = ""
    """A condition that ends it early, as in StepRequest."""
    skip: int = 0
    """They are the first of the `steps`."""


@dataclass(frozen=True)
class Arrival:
    """Where some steps have led."""

    simulation: Simulation
    steps: int
    until_met: bool


@dataclass(frozen=True)
class _Sighting:
    simulation: Simulation
    time: float
    outages: int


class Stepper:
    """Steps a client's simulations."""

    def __init__(self, link: Link, leases: Leases) -> None:
        self.link = link
        self._leases = leases
        self._latest: dict[str, _Sighting] = {}

    def step(
        self, name: str, steps: int, until: str = "", *, stats: bool = False, hash: bool = False
    ) -> Arrival:
        def attempt(left: int, _: int) -> api.StepResponse:
            request = api.StepRequest(
                name=name, steps=left, until=until, include_stats=stats, include_hash=hash
            )
            return self.link.transport.call(request, api.StepResponse)

        return self.see_through(name, steps, attempt, steps)

    def walk(self, name: str, course: Course, *, stats: bool = False) -> Iterator[Simulation]:
        """Yields the simulation at each stop of the course, where it stands still meanwhile."""
        leg, left = course.skip, course.steps - course.skip
        while True:
            arrival = self.step(name, leg, course.until, stats=stats)
            yield arrival.simulation
            if arrival.until_met or left == 0:
                return
            leg = min(left, course.every)
            left -= leg

    def see_through(self, name: str, steps: int, attempt: Attempt, most: int) -> Arrival:
        """Stops any play, and does the steps in legs of up to `most`, unless `until` is met."""
        now, total = self._halt(name), 0
        while True:
            planned = min(steps - total, most)
            leg = self._finish_leg(now, planned, total + planned, attempt)
            now, total = leg.simulation, total + leg.steps
            if total == steps or leg.until_met:
                self._latest = {name: _Sighting(now, time.monotonic(), self.link.outages)}
                return Arrival(now, total, leg.until_met)

    def forget(self, name: str) -> None:
        """Call it when anything else of this client's changes the simulation."""
        self._latest.pop(name, None)

    def refuse_setback(self, name: str, step: int) -> None:
        """A restarted server may have gone back to its last save, so that steps would repeat."""
        latest = self._latest.get(name)
        if latest and latest.outages != self.link.outages and step < latest.simulation.step:
            self.forget(name)
            raise _moved(name, latest.simulation.step, step)

    def _finish_leg(self, start: Simulation, steps: int, total: int, attempt: Attempt) -> Arrival:
        name, left, tries = start.name, steps, 0
        while True:
            lapses = self._leases.lapses(name)
            try:
                answer = attempt(left, total)
                break
            except (AbortedError, UnavailableError) as cut:
                now = self._recover(name, cut, lapses)
                if not now.HasField("steps_done"):
                    lack = "a way to carry on a run that was cut off"
                    raise versions.too_old(lack, self.link.transport.server_version) from None
                done = _steps_between(start, now, steps)
                if done is None:
                    raise _moved(name, start.step, now.step) from None
                tries = tries + 1 if left == steps - done else 1
                if tries == MOST_TRIES:
                    raise
                left = steps - done
        end, met = answer.simulation, answer.until_met
        done = _steps_between(start, end, steps) if tries or met else steps
        if done is None or not (met or done == steps):
            raise _moved(name, start.step, end.step)
        return Arrival(end, done, met)

    def _halt(self, name: str) -> Simulation:
        """Returns the simulation as it stands still."""
        self._leases.note_playing(name, False)
        latest = self._latest.get(name)
        if latest and time.monotonic() - latest.time < _FRESH_SECONDS:
            now = latest.simulation
        else:
            request = api.GetSimulationRequest(name=name)
            now = self.link.call(request, api.GetSimulationResponse).simulation
            self.refuse_setback(name, now.step)
        self.forget(name)
        if now.state == Simulation.STATE_PAUSED:
            return now
        now = self.link.call(api.StepRequest(name=name), api.StepResponse).simulation
        # A renewal may have seen it playing meanwhile.
        self._leases.note_playing(name, False)
        return now

    def _recover(self, name: str, cut: AbortedError | UnavailableError, lapses: int) -> Simulation:
        """Returns the simulation as the cut left it. Raises `cut` if someone meant it."""
        if isinstance(cut, UnavailableError):
            self.link.await_server(cut)
        try:
            self.link.persist(lambda: self._leases.renew(name))
            if isinstance(cut, AbortedError) and self._leases.lapses(name) == lapses:
                raise cut
            # The server may not have noticed yet that the earlier call has no caller.
            return self.link.call(api.PauseRequest(name=name), api.PauseResponse).simulation
        except NotFoundError:
            if isinstance(cut, AbortedError):
                raise
            raise NotFoundError(
                f"the server at {self.link.transport.address} went away, "
                f"and came back without the simulation {name!r}"
            ) from None


def condition(until: object) -> str:
    """Returns `until` as StepRequest has it. It is for the server to read."""
    if until is None:
        return ""
    if isinstance(until, str) and until.strip() and until.isprintable():
        return until
    raise InvalidInputError(f'until must be a condition such as "order > 0.9", not {until!r:.80}')


def _steps_between(start: Simulation, now: Simulation, most: int) -> int | None:
    """Returns None unless up to `most` steps lead from the one to the other."""
    done = now.steps_done - start.steps_done
    unbroken = now.seed == start.seed and now.step == start.step + done
    same = now.model == start.model and (unbroken or start.may_reset)
    return done if same and 0 <= done <= most else None


def _moved(name: str, earlier: int, now: int) -> AbortedError:
    return AbortedError(
        f"the simulation {name!r} was changed while this client was away: "
        f"the run from step {earlier} cannot go on at step {now}"
    )
