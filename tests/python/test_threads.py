import unittest
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import weft
from cases import CASES


def run_on_threads(case, count):
    def run(me):
        case(partial(weft.Compositor, me, time_limit=30), me.rank, me.size)

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(run, weft.thread_ranks(count)))


class OnThreads(unittest.TestCase):
    def test_cases(self):
        for case in CASES:
            for count in (1, 3):
                with self.subTest(case.__name__, ranks=count):
                    run_on_threads(case, count)

    def test_a_missing_rank_is_named(self):
        with ThreadPoolExecutor(2) as pool:
            both = list(pool.map(partial(weft.Compositor, time_limit=0.2), weft.thread_ranks(2)))
        with self.assertRaisesRegex(weft.Error, "rank 1"):
            both[0].composite(None, size=(1, 1))

    def test_what_is_no_communicator_is_refused(self):
        self.assertRaisesRegex(weft.Error, "mpi4py communicator", weft.Compositor, None)
        self.assertRaises(weft.Error, weft.thread_ranks, 0)

    def test_a_box_is_projected_by_a_matrix_of_rows(self):
        moved_up_and_right = np.eye(4)
        moved_up_and_right[:2, 3] = 0.5
        found = weft.project_box([-0.5, 0, -0.5, 0.25, 0, 0], moved_up_and_right, (200, 80))
        np.testing.assert_allclose(found, (100, 10, 150, 40), atol=1)
