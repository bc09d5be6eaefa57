"""What --link chooses, that every mode chooses alike, and what overrides it."""

import json
import unittest

from cases import (
    CHOICES,
    DEEP,
    FERRET,
    GARBLING,
    SLOW,
    SOFT_SPOKEN,
    STEPS,
    VERY_WIDE,
    WIDE,
    Case,
    choice_of,
)
from measuring import MeasuringTest, counts, total_bytes
from parties import finish, port_of

REVEALING = STEPS.replace("out[i] = x;", "out[i] = i == n - 1 ? pcf_reveal(x) : x;")
HOSTED = "PCF_AT_BOB static uint32_t halve(uint32_t x) { return x / 2; }" + STEPS.replace(
    "x = a[i];", "x = a[i], half = halve(b[i]);"
).replace("b[i] / 2", "half")

# A count takes a loop's whole length for its steps, so this uses up the exact ones in little time.
IDLING = STEPS.replace(
    "for (int i",
    "for (uint32_t k = 0, h = n; k < 500000; k++) if (k == -depth) {"
    + "h = h * h / (k + 3) + k;" * 80
    + "out[0] = h; } for (int i",
)


class ChoiceTest(MeasuringTest):
    def setUp(self):
        super().setUp()
        self.compile(STEPS)

    def run_case(self, case, *flags):
        meeting = self.meet(case.alices, case.bobs, *flags)
        self.assertEqual(meeting.outputs, [case.outputs] * 2)
        self.assertEqual(*map(choice_of, meeting.costs))
        return meeting

    def chosen(self, case, *flags):
        return choice_of(self.count(*flags, **case.public))

    def endings(self, case, hers, his):
        alice = self.start("alice", case.alices, "--listen=127.0.0.1:0", *hers)
        bob = self.start("bob", case.bobs, f"--connect=127.0.0.1:{port_of(alice)}", *his)
        return finish(alice), finish(bob)

    def test_every_mode_makes_the_same_choice_at_the_same_cost(self):
        for case, choice in CHOICES.items():
            counted = self.count(SLOW, **case.public)
            found = self.run_case(case, SLOW).costs
            for mode in "sim", "local":
                outputs, costs = self.run_alone(mode, case.alices | case.bobs, SLOW)
                self.assertEqual(outputs, case.outputs)
                found.append(costs)
            self.assertEqual(choice_of(counted), choice)
            for costs in found:
                self.assertEqual((choice_of(costs), counts(costs)), (choice, counts(counted)))
                for name in "ots", "round_trips":
                    self.assertEqual(costs[name], counted[name], name)
                self.assertAlmostEqual(total_bytes(costs), total_bytes(counted), delta=8)
                ratio = costs["predicted_seconds"] / counted["predicted_seconds"]
                self.assertAlmostEqual(ratio, 1, delta=0.01)

    def test_no_other_backend_is_predicted_to_be_faster(self):
        for case in CHOICES:
            own, *others = (
                self.count(SLOW, *flags, **case.public)["predicted_seconds"]
                for flags in ([], ["--backend=half-gates"], ["--backend=gmw"])
            )
            self.assertLess(own, 1.05 * min(others))  # it takes a little time to choose
            self.assertLess(2 * own, max(others))

    def test_the_time_is_that_of_the_bytes_and_the_round_trips_on_a_poor_link(self):
        costs = self.count("--link=10kbit,10s", "--backend=half-gates", **DEEP.public)
        seconds = total_bytes(costs) * 8 / 10_000 + 10 * costs["round_trips"]
        self.assertAlmostEqual(costs["predicted_seconds"], seconds, delta=0.1)

    def test_the_choice_follows_the_link(self):
        self.assertEqual(self.chosen(VERY_WIDE, "--link=100gbit,0ms"), GARBLING)
        self.assertEqual(self.chosen(VERY_WIDE, "--link=100mbit,1s"), GARBLING)
        self.assertEqual(self.chosen(DEEP, "--link=1mbit,0ms"), SOFT_SPOKEN)
        self.assertNotIn("backend", self.count(**VERY_WIDE.public))

    def test_other_options_override_it(self):
        for flag, case, choice in (
            ("--backend=half-gates", WIDE, GARBLING),
            ("--backend=three-halves", WIDE, ("three-halves", "softspoken")),
            ("--backend=gmw", DEEP, SOFT_SPOKEN),
            ("--backend=gmw", VERY_WIDE, FERRET),
            ("--security=malicious", WIDE, GARBLING),
            ("--gates-only", WIDE, SOFT_SPOKEN),
        ):
            self.assertEqual(choice_of(self.run_case(case, SLOW, flag).costs[0]), choice, flag)

    def test_traffic_does_not_follow_the_secrets(self):
        first, second = (self.run_case(Case(100, 1, seed), SLOW).costs[0] for seed in (1, 2))
        self.assertEqual(first | {"seconds": 0}, second | {"seconds": 0})

    def test_garbling_is_kept_for_what_follows_a_reveal(self):
        self.compile(REVEALING)
        self.assertEqual(choice_of(self.run_case(VERY_WIDE, SLOW).costs[0]), GARBLING)
        costs = self.run_case(VERY_WIDE, SLOW, "--backend=gmw").costs[0]
        self.assertEqual(choice_of(costs), FERRET)
        self.assertGreater(costs["predicted_seconds"], 0)
        _, costs = self.run_alone("sim", WIDE.alices | WIDE.bobs, SLOW, "--backend=gmw")
        self.assertIsNone(costs["predicted_seconds"])

    def test_a_hosted_function_is_left_out_of_the_count(self):
        self.compile(HOSTED)
        self.assertEqual(choice_of(self.run_case(WIDE, SLOW).costs[0]), SOFT_SPOKEN)

    def test_both_parties_extrapolate_alike(self):
        self.compile(IDLING)
        counted = self.count(SLOW, **VERY_WIDE.public)
        self.assertEqual((choice_of(counted), counted["extrapolated"]), (FERRET, True))
        # The predicted time includes that of the counts, and so shows what they skipped.
        predictions = set()
        for own in [], ["--max-exact-steps=1"], ["--max-steps=1000000000"]:
            for ending in self.endings(VERY_WIDE, [SLOW, *own], [SLOW]):
                self.assertEqual(json.loads(ending.out), VERY_WIDE.outputs, ending.err)
            for costs in map(self.costs_of, ("alice", "bob")):
                self.assertEqual(choice_of(costs), FERRET)
                self.assertNotIn("extrapolated", costs)
                self.assertAlmostEqual(costs["and_gates"] / counted["and_gates"], 1, delta=0.02)
            predictions.add(self.costs_of("alice")["predicted_seconds"])
        self.assertEqual(len(predictions), 1, predictions)

    def test_a_limit_of_one_party_is_named_by_its_run(self):
        alice, bob = self.endings(WIDE, [SLOW, "--max-steps=100"], [SLOW])
        self.assertEqual((alice.status, bob.status), (1, 3), alice.err + bob.err)
        self.assertIn("--max-steps", alice.err)

    def test_both_parties_name_a_mismatch(self):
        for his, words in (
            ([], "has --link and"),
            (["--link=2mbit,20ms"], "different --link"),
            ([SLOW, "--backend=half-gates"], "has --backend beside --link"),
            ([SLOW, "--backend=gmw"], "different backend"),
        ):
            for ending in self.endings(DEEP, [SLOW], his):
                self.assertEqual(ending.status, 3)
                self.assertIn(words, ending.err)

    def test_spellings_of_one_link_agree(self):
        for ending in self.endings(DEEP, ["--link=1.5gbit,0.5s"], ["--link=1500 Mbit, 500000us"]):
            self.assertEqual(ending.status, 0, ending.err)

    def test_a_bad_link_is_refused(self):
        for text in (
            *(
                "",
                "100mbit",
                "20ms,100mbit",
                "100,20",
                "100mb,20ms",
                "100mbit,20ms,1",
                "-1mbit,1ms",
            ),
            *("9kbit,1ms", "1001gbit,1ms", "1mbit,11s", "9" * 30 + "gbit,1ms"),
        ):
            ending = finish(self.start("count", DEEP.public, "--link", text))
            self.assertEqual(ending.status, 2, text)
            self.assertIn("--link", ending.err)


if __name__ == "__main__":
    unittest.main()
