"""Parts without uncertain facts, answered together by the Horn core instead of being grounded.

This is exact if their module and assertions are Horn and no context is open. It gives the upper bounds too, where they
are wanted, if one model has all the individuals that are asked about in all the classes that are.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.flat import FALSE, TRUE, Builder
from baobab_owl.effort import within
from baobab_owl.engine.bounds import Circuits
from baobab_owl.engine.refinement import GRACE
from baobab_owl.engine.workload import Finished, PartJob, Workload
from baobab_owl.logic.theory import is_users


def by_the_core(work: Workload, left: Sequence[PartJob]) -> dict[PartJob, Finished]:
    """Those of the jobs that it answers. If one of them is inconsistent, all are said to be."""
    jobs = [job for job in left if not job.part.facts]
    setting = work.compiler.setting
    parts = [setting.with_base(job.part) for job in jobs]
    assertions = list(dict.fromkeys(each.axiom for _, statements in parts for each in statements))
    subjects = [subject for job in jobs for subject in job.subjects]
    remembered_too = (job.subjects or setting.with_base(job.part)[1] for job in work.jobs if not job.part.facts)
    if not (work.policy.horn and jobs and any(remembered_too)):
        return {}
    from baobab_owl.logic.horn.realisation import realise

    both = work.wanted != "entailed"
    effort = GRACE + len(setting.general) + len(assertions) + len(subjects) * len(work.classes)
    different = [each for members, _ in parts for each in members if is_users(each)] if setting.unique_names else None
    attempt = partial(realise, setting.general, assertions, subjects, work.classes)
    found = within(work.policy.patience * effort, lambda: attempt(all_possible=both, different=different))
    if found is None:
        return {}
    circuit = Builder(0).circuit([TRUE if found.consistent else FALSE, FALSE])
    # Parts that were kept apart inexactly may have borne on each other here, so none must be stored as its own answer.
    gaps = work.compiler.detached.gaps if work.compiler.detached else []

    def finished(entailed: NDArray[np.bool_]) -> Finished:
        roots = np.stack([~entailed, entailed, ~(entailed | both)]).astype(np.intp)
        return Finished(Circuits(circuit, roots, [], np.zeros((2, len(entailed)), np.intp)), gaps, None)

    rows = np.split(found.entailed, np.cumsum([len(job.subjects) for job in jobs[:-1]], dtype=np.intp))
    return {job: finished(own.ravel()) for job, own in zip(jobs, rows, strict=True)}
