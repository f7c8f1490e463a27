"""Gives each student one of the problems in problems.jsonl, as question.html shows it."""

import html
import json
import math
import random
import re
from pathlib import Path
from typing import Any

Record = dict[str, Any]

HOW_TO_ANSWER = {
    "PART_KIND_EQUATIONS": "Put ; between equations.",
    "PART_KIND_CHOICE": "Answer with the label, and put commas between several.",
    "PART_KIND_CONDITION": "Write an equation, or inequalities joined by and.",
    "PART_KIND_MODE": "Write a list in the order of the coordinates, such as (1, -2).",
}


def value(quantity: Record) -> str:
    name = " = ".join(filter(None, [quantity["name"], quantity.get("text")]))
    text = f"{name} = {quantity['value']:.15g} {quantity['unit']}".strip()
    # An angle is mostly drawn in round degrees, which its radians hide.
    degrees = math.degrees(quantity["value"])
    if quantity["unit"] == "rad" and degrees != 0 and abs(degrees - round(degrees, 2)) < 1e-10:
        return f"{text} ({degrees:.12g} deg)"
    return text


def values(quantities: list[Record]) -> str:
    return ", ".join(map(value, quantities))


def constraint(shown: Record) -> Record:
    relation = r"\ge" if shown["kind"] == "CONSTRAINT_KIND_INEQUALITY" else "="
    return {"latex": f"{shown['function']['latex']} {relation} 0", "force": shown["force"]}


def typeset(markup: str) -> str:
    """Gives atwood's HTML, which is safe, with its maths between the marks that MathJax seeks."""
    markup = re.sub(r'<span class="math inline">([^<]*)</span>', r"\\(\1\\)", markup)
    return re.sub(r'<span class="math display">([^<]*)</span>', r"\\[\1\\]", markup)


def question(part: Record) -> Record:
    advice = [part["instructions"], HOW_TO_ANSWER.get(part["kind"])]
    is_fit = part["kind"] == "PART_KIND_FIT"
    return {"name": part["name"], "title": part["title"] or part["name"],
            "ask": typeset(part["ask_html"]),
            "choices": [{"label": each["label"], "html": typeset(each["html"])}
                        for each in part["options"]],
            "given": values(part["given"]), "names": "" if is_fit else ", ".join(part["names"]),
            "unit": part["unit"], "columns": ", ".join(part["columns"]),
            "instructions": " ".join(filter(None, advice)),
            "is_table": is_fit or part["kind"] == "PART_KIND_TRAJECTORY",
            "is_typed": part["kind"] != "PART_KIND_TRAJECTORY"}


def posed(problem: Record) -> Record:
    figure = problem.get("figure")
    about_model = html.escape(problem["model_description"])
    return {"heading": problem["name"] and (problem["title"] or problem["name"]),
            "description": (typeset(problem["description_html"])
                            + (about_model and f"<p>{about_model}</p>")),
            "figure": figure and {
                "source": f"data:{figure['media_type']};base64,{figure['content']}",
                "alt": figure["alt"]},
            "coordinates": ", ".join(problem["coordinates"]),
            "parameters": values(problem["parameters"]),
            "initial_values": values(problem["initial_values"]),
            "constraints": [constraint(each) for each in problem["constraints"]],
            "frictions": [{"force": each["force"], "latex": each["slip"]["latex"]}
                          for each in problem["frictions"]],
            "parts": [question(part) for part in problem["parts"]]}


def generate(data: Record) -> None:
    path = Path(data["options"]["question_path"]) / "problems.jsonl"
    # PrairieLearn has seeded the generator with the variant's seed.
    sheet = json.loads(random.choice(path.read_bytes().splitlines()))
    data["params"].update(
        student=sheet["student"],  # The grader draws the same numbers and options from this.
        introduction=typeset(sheet["description_html"]) if sheet["problems"] else "",
        problems=[posed(each) for each in sheet["problems"] or [sheet]])
