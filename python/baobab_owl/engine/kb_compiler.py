"""From a knowledge base and what is asked of it to a module, and to parts that can be compiled apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter

from baobab_owl import codes
from baobab_owl.engine.cited import Cited, cite
from baobab_owl.engine.grounder import Goal, Grounder, Setting
from baobab_owl.engine.independence import ANYTHING, Asked, detach
from baobab_owl.engine.linking import link_by_rules
from baobab_owl.engine.part import Part, individuals_in
from baobab_owl.engine.part_compiler import PartCompiler
from baobab_owl.engine.partition import Partition
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.refutations import new_individual, refutations
from baobab_owl.logic import assumptions
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.logic.theory import Gap
from baobab_owl.logic.unread import unread_gaps
from baobab_owl.owl import manchester
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report

MANY_PARTS = 20


class Compiler(PartCompiler):
    def __init__(
        self,
        kb: KnowledgeBase,
        scores: Scores,
        expressions: Sequence[m.ClassExpression] | None,
        goals: Sequence[Goal] = (),
        more: Sequence[Statement] = (),
        policy: Policy = DEFAULT,
        asked: Asked = ANYTHING,
    ) -> None:
        """Prepare to ask `expressions` (None: all classes) as `asked`, and `goals`, with `scores` as the atoms."""
        report("Normalising")
        self.kb = kb
        claims = [goal for goal in goals if isinstance(goal, tuple)]
        failures = {claim: [way for axiom in claim for way in refutations(axiom)] for claim in claims}
        ways = [Statement(axiom) for found in failures.values() for way in found for axiom in way]
        stated = [*kb.certain, *assumptions.closures(kb), *more]
        assertions = [each for each in stated if isinstance(each.axiom, Assertion)]
        general = [each for each in (*stated, *ways) if not isinstance(each.axiom, Assertion)]
        loose = [*(each.statement.axiom for each in kb.uncertain), *chain(*claims)]
        about = [*(expressions or ()), *(goal for goal in goals if not isinstance(goal, tuple))]
        signature = m.signature([*scores.predicates, *about, *loose, *(each.axiom for each in (*assertions, *ways))])
        every_class = kb.ontology.entities(m.Class) if expressions is None and kb.ontology.unread else ()
        self.left_out = unread_gaps(kb, general, chain(signature, every_class))
        """The gaps that show in no one part."""
        if expressions is not None:
            general = [general[i] for i in ModuleIndex([each.axiom for each in general]).star(signature)]
        self.general = general
        switchable = [each for each in kb.uncertain if not isinstance(each.statement.axiom, Assertion)]
        scored = sorted(scores.predicates, key=attrgetter("iri"))
        setting = Setting(general, switchable, claims, scored, assumptions.has_unique_names(kb), policy)
        super().__init__(Grounder(setting, failures))

        named = [*self.theory.named(), *chain.from_iterable(map(individuals_in, expressions or ()))]
        self.shared = setting.shared = list(dict.fromkeys(named))
        together = [self.shared, *(individuals_in(goal) for goal in goals if not isinstance(goal, tuple))]
        individuals: Sequence[m.Individual] = kb.individuals or [new_individual()]
        self.partition = Partition(individuals, assertions, scores, kb.uncertain, together, policy)
        clausifier = self.grounder.clausifier
        self.spanned = bool(clausifier.keys or clausifier.program.spans)
        """Whether a key or a rule may link individuals that no assertion does."""
        joined = bool(
            claims or self.theory.global_marks or m.TOP_OBJECT_PROPERTY in signature | self.theory.roles.numbers.keys()
        )
        setting.entangled = joined or self.spanned
        classes = [*kb.ontology.entities(m.Class), *kb.stand_ins] if expressions is None else expressions
        if self.spanned and not joined:
            worthwhile = policy.links and (len(scores) or kb.uncertain) and not self.shared
            joined = not (worthwhile and link_by_rules(self.grounder, self.partition, classes, goals))
        can_detach = self.shared and policy.apart and not joined
        self.detached = found = (
            detach(self.grounder, self.partition, assertions, classes, asked) if can_detach else None
        )
        self.components = found.components if found else self.partition.components()
        self.left_out += found.gaps if found else ()
        setting.many_parts = len(self.components) > MANY_PARTS
        if joined or (self.shared and not found):
            self.join_parts()

    def join_parts(self) -> None:
        self.detached, self.setting.base, self.setting.many_parts = None, None, False
        self.components = [list(chain.from_iterable(self.components))]

    def parts(
        self, role: Callable[[m.Individual], object] = lambda individual: None, *, blanks: bool = False
    ) -> Iterator[Part]:
        shared = set(self.shared)
        parts = self.partition.parts(
            self.components, lambda each: each if each in shared else role(each), blanks=blanks
        )
        for done, part in enumerate(parts):
            report("Compiling the independent parts", done, len(parts))
            yield part

    @property
    def notes(self) -> list[str]:
        if not self.counted:
            return []
        individual, axiom = (manchester.render(each, self.kb.names) for each in self.counted)
        return [
            f"A count over the named fillers of {individual} hangs on whether they are different individuals, "
            f"which OWL does not assume ({axiom}). If they are, use {codes.switch('unique_names')}."
        ]

    def inexact(self, elsewhere: Iterable[Gap] = ()) -> list[Cited]:
        """The axioms that may have left a forbidden world in what was solved so far, here or `elsewhere`."""
        gaps = {gap.statement.axiom: gap for gap in (*self.gaps(), *elsewhere, *self.left_out)}
        return [cite(gap.statement, self.kb, gap.reason) for gap in gaps.values()]
