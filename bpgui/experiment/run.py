"""One line of training: its edits, checkpoints and history. Together they give back any moment."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace

import numpy as np

from bpgui.arrays import Floats
from bpgui.engine.choices import Sample
from bpgui.engine.state import State
from bpgui.experiment.setup import Setup

MOST_CHECKPOINTS = 400
_CHECKPOINT_NANOSECONDS = 2_000_000


@dataclass(frozen=True, eq=False)
class Segment:
    """A stretch of training under one set-up. Each edit in mid-run starts another."""

    setup: Setup
    start: State
    label: str = ""

    def epoch_of(self, state: State) -> float:
        return state.epoch + state.row / self.setup.encoding.training_rows

    def update_at(self, epoch: int) -> int:
        """The update that completes `epoch`, if training goes on as it is."""
        task = self.setup.task
        rest_of_first = -(-(task.training_rows - self.start.row) // task.batch_size)
        whole_epochs = epoch - self.start.epoch - 1
        return self.start.updates + rest_of_first + whole_epochs * task.updates_per_epoch


@dataclass(frozen=True, eq=False)
class Run:
    segments: tuple[Segment, ...]
    end: State
    checkpoints: tuple[State, ...] = ()
    history: Floats = field(default_factory=lambda: np.zeros((0, Sample.OUTPUTS)))
    thinnings: int = 0

    @classmethod
    def starting(cls, setup: Setup, weights: Floats) -> "Run":
        state = setup.fresh_state(weights)
        return cls((Segment(setup, state),), state)

    @property
    def start(self) -> State:
        return self.segments[0].start

    @property
    def spacing(self) -> int:
        """Updates between checkpoints: a power of two, so that thinning keeps every other one."""
        task = self.segments[-1].setup.task
        work = max(_CHECKPOINT_NANOSECONDS, 200 * task.network.weight_count)
        return 1 << ((work // task.update_cost).bit_length() + self.thinnings)

    @property
    def landmarks(self) -> tuple[State, ...]:
        """The states that thinning keeps."""
        return self.end, *(segment.start for segment in self.segments)

    @property
    def states(self) -> tuple[State, ...]:
        """Every state that the run holds in full."""
        return *self.checkpoints, *self.landmarks

    def _begun(self, updates: int) -> int:
        return bisect_right(self.segments, updates, key=lambda segment: segment.start.updates)

    def segment_at(self, updates: int) -> Segment:
        return self.segments[self._begun(updates) - 1]

    def next_stop(self, updates: int) -> State:
        """The next edit after an earlier update, or else the end."""
        later = self.segments[self._begun(updates) :]
        return later[0].start if later else self.end

    def nearest_before(self, updates: int) -> State:
        """The latest stored state from which `updates` is reached without passing an edit."""
        if updates == self.end.updates:
            return self.end
        stored = bisect_right(self.checkpoints, updates, key=lambda state: state.updates)
        candidates = self.segment_at(updates).start, *self.checkpoints[:stored][-1:]
        return max(candidates, key=lambda state: state.updates)

    def update_at(self, epoch: int) -> int:
        """The update that completes `epoch`. An edit to the number of rows ends an epoch early."""
        begun = bisect_left(self.segments, epoch, key=lambda segment: segment.start.epoch)
        if begun == 0:
            return 0
        edits = [segment.start.updates for segment in self.segments[begun : begun + 1]]
        return min([self.segments[begun - 1].update_at(epoch), *edits])

    def epoch_of(self, state: State) -> float:
        return self.segment_at(state.updates).epoch_of(state)

    def with_samples(self, samples: Floats) -> "Run":
        if not len(samples):
            return self
        history = np.concatenate([self.history, samples]) if len(self.history) else samples.copy()
        return replace(self, history=history)

    def extended(self, state: State, samples: Floats) -> "Run":
        run = replace(self.with_samples(samples), end=state)
        if state.updates % self.spacing == 0:
            run = replace(run, checkpoints=(*run.checkpoints, state))
        return run.thinned() if len(run.checkpoints) > MOST_CHECKPOINTS else run

    def thinned(self) -> "Run":
        return replace(self, checkpoints=self.checkpoints[1::2], thinnings=self.thinnings + 1)

    def branched(self, segment: Segment, epoch: float) -> "Run":
        """The run up to where `segment` starts, going on with it."""
        at = segment.start.updates
        if at == 0:
            return Run((replace(segment, label=""),), segment.start)
        history = self.history[self.history[:, Sample.EPOCH] <= epoch]
        if self.segment_at(at).start.updates == at < self.end.updates:
            history = history[:-1]  # the first sample of the segment that this one replaces
        return Run(
            (*(earlier for earlier in self.segments if earlier.start.updates < at), segment),
            segment.start,
            tuple(state for state in self.checkpoints if state.updates < at),
            history,
            self.thinnings,
        )

    def passes_through(self, other: "Run", state: State) -> bool:
        """Whether a state of `other` is also a moment of this run."""
        at = state.updates
        return at <= self.end.updates and self.segment_at(at) is other.segment_at(at)

    def differences(self, other: "Run") -> str:
        """What sets this run apart from `other`, as a label."""
        mine, theirs = self.segments[-1], other.segments[-1]
        found = mine.setup.differences(theirs.setup)
        if not found and not np.array_equal(self.start.weights, other.start.weights):
            found = ["other starting weights"]
        if not found and mine is not theirs and mine.start.updates != theirs.start.updates:
            found = [f"{mine.label} at epoch {mine.start.epoch:,}" if mine.label else "unedited"]
        return ", ".join(found[:3]) or "same settings"
