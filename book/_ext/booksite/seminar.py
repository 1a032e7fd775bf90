"""The seminar's directives, {quiz} and {class-experiment}.

Each writes a version for paper, from ordinary nodes. A script then makes it interactive.
"""

import html
import json
from typing import Any

import numpy as np
from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ietools.results import interval
from ietools.runs.experiments import Experiment
from ietools.studies import catalogue

RIGHT, WRONG = "Right. ", "Wrong. "
STUDY = "standard"
SCALE = ("surely bad", "maybe bad", "no idea", "maybe good", "surely good")
LATER = "Once you have answered: the networks' ratings"
SCRIPTS = {
    "ie-quiz": ("common/dom.js", "seminar/quiz.js"),
    "ie-class": ("common/dom.js", "common/interval.js", "seminar/class-experiment.js"),
}


def setup(app: Sphinx) -> None:
    """Register the directives."""
    app.add_directive("quiz", Quiz)
    app.add_directive("class-experiment", ClassExperiment)
    app.connect("html-page-context", add_scripts)


def add_scripts(app: Sphinx, name: str, template: str, page: dict[str, Any], _: Any) -> None:
    """Load a directive's scripts on the pages that use it."""
    for kind, scripts in SCRIPTS.items():
        if f'<div class="{kind} ' in page.get("body", ""):
            app.add_css_file("seminar/seminar.css", priority=900)
            for script in scripts:
                app.add_js_file(script, priority=100, loading_method="defer")


class Quiz(SphinxDirective):
    """Questions, each followed by a definition list of its choices and their explanations."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        body = nodes.container()
        self.state.nested_parse(self.content, self.content_offset, body)
        if not body.children or not isinstance(body.children[-1], nodes.definition_list):
            raise self.error("a quiz must end with the choices of its last question")
        questions, key = _list("arabic"), _list("arabic")
        stem: list[nodes.Node] = []
        for node in list(body.children):
            if not isinstance(node, nodes.definition_list):
                stem.append(node)
                continue
            choices, reasons = self._choices(node, len(questions) + 1)
            questions += nodes.list_item("", *stem, choices)
            key += nodes.list_item("", reasons)
            stem = []
        answers = nodes.container("", nodes.rubric(text="Answers"), key, classes=["ie-key"])
        return [nodes.container("", questions, answers, classes=["ie-quiz"])]

    def _choices(self, given: nodes.Element, number: int) -> tuple[nodes.Element, nodes.Element]:
        """Split a definition list into a list of choices and a list of explanations."""
        choices, reasons = _list("loweralpha"), _list("loweralpha")
        for item in given.children:
            term, *definitions = item.children
            if len(definitions) != 1 or not definitions[0].astext().startswith((RIGHT, WRONG)):
                raise self.error(
                    f"question {number}: the choice {term.astext()!r} needs one explanation, "
                    f"which starts with {RIGHT!r} or {WRONG!r}"
                )
            verdict = "ie-right" if definitions[0].astext().startswith(RIGHT) else "ie-wrong"
            choices += nodes.list_item("", nodes.paragraph("", "", *term.children))
            reasons += nodes.list_item("", *definitions[0].children, classes=[verdict])
        if (right := sum(reason.astext().startswith(RIGHT) for reason in reasons.children)) != 1:
            raise self.error(f"question {number} has {right} right choices, and needs exactly one")
        return choices, reasons


def _list(numbering: str) -> nodes.enumerated_list:
    return nodes.enumerated_list(enumtype=numbering, prefix="", suffix=".")


class ClassExperiment(SphinxDirective):
    """The training words of a stored run, and every stored run's ratings of the probes."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # Sphinx cannot see the stored runs change
        results = catalogue.stored(STUDY)
        experiment = next(iter(catalogue.plan(STUDY).values()))
        assert isinstance(experiment, Experiment)
        code, data, _ = experiment.draw(0)

        def spell(word: Any) -> str:
            return "".join(code.names[letter] for letter in word)

        order = np.random.default_rng(0).permutation(len(data.words))
        good, bad = ([spell(data.words[i]) for i in order if data.labels[i] == r] for r in (1, 0))
        words = {probe: spell(word) for probe, word in data.probes.items()}
        lesson = f"**Good words**\n\n{' '.join(good)}\n\n**Bad words**\n\n{' '.join(bad)}"
        sheet = [  # in the order of the answer code, so that the row of ratings is the code
            "**How good is each of these words?**\n",
            "Write one digit under each: "
            f"{', '.join(f'{digit} for {meaning}' for digit, meaning in enumerate(SCALE, 1))}.\n",
            f"| {' | '.join(words.values())} |",
            "|:-:" * len(words) + "|",
            "| " * len(words) + "|\n",
            "Your row of digits, from left to right, is your answer code.",
        ]
        paper = [
            "The networks' ratings run from 0 to 1. "
            "Each entry is a mean over runs, with its 95% interval.\n",
            f"| Word | {' | '.join(results)} |",
            "|---" * (len(results) + 1) + "|",
        ]
        tables = [result.table() for result in results.values()]
        for row, label in {**words, "gap": "gap"}.items():
            cells = [str(interval(table[row])) for table in tables]
            paper.append(f"| {label} | {' | '.join(cells)} |")
        payload = {
            "words": list(words.values()),
            "scale": SCALE,
            "networks": {
                name: result.ratings[list(words)].round(4).to_numpy().tolist()
                for name, result in results.items()
            },
        }
        place = f'<div class="ie-live" data-runs="{html.escape(json.dumps(payload))}"></div>'
        parts = (
            self._parse(lesson, "ie-lesson"),
            nodes.raw("", place, format="html"),
            self._parse("\n".join(sheet), "ie-sheet"),
            nodes.raw("", f'<details class="ie-reveal"><summary>{LATER}</summary>', format="html"),
            self._parse("\n".join(paper), "ie-paper"),
            nodes.raw("", "</details>", format="html"),
        )
        return [nodes.container("", *parts, classes=["ie-class"])]

    def _parse(self, text: str, kind: str) -> nodes.container:
        box = nodes.container(classes=[kind])
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, box)
        return box
