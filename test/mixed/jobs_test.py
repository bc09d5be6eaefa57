"""The jobs of bench/mixed_jobs.py, made small, with either owner and on every backend."""

import unittest
from random import Random

from measuring import MeasuringTest, counts, total_bytes
from mixed_jobs import MIXED_JOBS
from parties import BACKENDS
from relay import LockstepRelay

# The arguments that make each small, and the kind of work that it must still do.
SMALL = {
    "statistics": ((40, 30), "private_and_gates"),
    "matmul": ((6,), "products"),
    "mlp": ((48, 12), "products"),
    "mlp_float": ((16, 4), "products"),
    "cnn": ((1, 4), "products"),
    "nearest": ((20, 16), "products"),
    "lookup": ((3000,), "tables"),
    "search": ((1000,), "tables"),
    "forest": ((3, 63, 6), "tables"),
}


def small_job(name, seed):
    return MIXED_JOBS[name](Random(seed), *SMALL[name][0])


def zeroed(value):
    """A tree keeps its shape, or no walk would end."""
    if isinstance(value, dict):
        return {
            name: own if name in ("left", "right") else zeroed(own) for name, own in value.items()
        }
    return list(map(zeroed, value)) if isinstance(value, list) else type(value)()


class Jobs(MeasuringTest):
    def check_job(self, name):
        job, other = small_job(name, 1), small_job(name, 2)
        self.assertNotEqual(job.answer, other.answer)
        for is_swapped in self.owners(job.source.read_text(), *job.flags):
            for backend in BACKENDS:
                with self.subTest(is_swapped=is_swapped, backend=backend):
                    self.check_backend(job, other, is_swapped, backend, SMALL[name][1])

    def check_backend(self, job, other, is_swapped, backend, work):
        flags, order = ("--backend", backend), -1 if is_swapped else 1
        outputs, simulated = self.run_alone("sim", job.alice | job.bob, *flags)
        self.assertTrue(job.is_answered_by(outputs, outputs), outputs)
        secrets = [(job.alice, job.bob), (other.alice, other.bob)]
        if backend == BACKENDS[0]:
            secrets.append([zeroed(own) | job.public for own in secrets[0]])
        first, *rest = (self.meet(*pair[::order], *flags) for pair in secrets)
        self.assertTrue(job.is_answered_by(*first.outputs), first.outputs)
        self.assertTrue(other.is_answered_by(*rest[0].outputs), rest[0].outputs)

        counted, frames = self.count(*flags, **job.public), first.relay.frames()
        self.assertEqual(counts(counted), counts(simulated))
        self.assertGreater((counted | counted["bytes_by_kind"])[work], 0)
        for meeting in first, *rest:
            self.assertEqual(meeting.relay.frames(), frames)
            for costs in meeting.costs:
                self.assertEqual(counts(costs), counts(simulated))
                self.assertEqual(costs["round_trips"], counted["round_trips"])
        sent = sum(map(sum, frames))
        self.assertEqual(total_bytes(first.costs[0]), sent)
        self.assertAlmostEqual(total_bytes(counted), sent, delta=64 + sent / 200)

    def test_statistics(self):
        self.check_job("statistics")

    def test_matmul(self):
        self.check_job("matmul")

    def test_mlp(self):
        self.check_job("mlp")

    def test_mlp_float(self):
        self.check_job("mlp_float")

    def test_cnn(self):
        self.check_job("cnn")

    def test_nearest(self):
        self.check_job("nearest")

    def test_lookup(self):
        self.check_job("lookup")

    def test_search(self):
        self.check_job("search")

    def test_forest(self):
        self.check_job("forest")

    def test_every_job_is_tested(self):
        self.assertEqual([name for name in MIXED_JOBS if not hasattr(self, f"test_{name}")], [])

    def test_round_trips_are_the_turns_that_a_relay_sees(self):
        for name in "mlp", "search":
            job = small_job(name, 1)
            for is_swapped in self.owners(job.source.read_text(), *job.flags):
                inputs = (job.bob, job.alice) if is_swapped else (job.alice, job.bob)
                meeting = self.meet(*inputs, through=LockstepRelay)
                meeting.relay.sizes()
                # Messages that cross, at the start and the end, are one delivery.
                seen = meeting.relay.deliveries / 2
                self.assertAlmostEqual(meeting.costs[0]["round_trips"], seen, delta=1)


if __name__ == "__main__":
    unittest.main()
