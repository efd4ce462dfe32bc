import type { TopLevelSpec } from "vega-lite";
import { chart, HUMAN_COLOUR, PIXELS_COLOUR, TRAINED_COLOUR, UNTRAINED_COLOUR } from "../chart";
import { distinct, type Tables } from "../results";
import type { StudySet } from "./study_set";

type Effect = Tables["effects"];

const COLOURS: Record<Effect["kind"], string> = {
  human: HUMAN_COLOUR,
  "stand-in": HUMAN_COLOUR,
  trained: TRAINED_COLOUR,
  baseline: TRAINED_COLOUR,
  untrained: UNTRAINED_COLOUR,
  pixels: PIXELS_COLOUR,
};

/** An untrained control shares its network's line. */
function getLine(set: StudySet, { kind, observer }: Effect): string {
  if (kind === "human" || kind === "stand-in") {
    return kind === "human" ? "People" : "People (stand-in)";
  }
  const [network] = set.results.rows("observers", { twin: observer });
  return kind === "pixels" ? "Raw pixels" : (network?.observer ?? observer);
}

function makeEffectSpec(set: StudySet): TopLevelSpec {
  const effects = set.rows("effects");
  const values = effects.map((effect) => ({
    ...effect,
    line: getLine(set, effect),
    note: effect.kind === "untrained" ? `untrained: ${effect.note}` : effect.note,
    colour: COLOURS[effect.kind],
    fill: effect.kind === "untrained" ? "white" : COLOURS[effect.kind],
    shift: effect.kind === "untrained" ? 5 : effect.kind === "trained" ? -4 : 0,
  }));
  const [{ measure, is_percentage }] = effects;
  const x = {
    type: "quantitative",
    title: measure,
    axis: { tickCount: 5, titleFontSize: 11 },
    ...(is_percentage && { scale: { domain: [0, 100] } }),
  };
  const lines = distinct(values, "line");
  const y = {
    field: "line",
    scale: { domain: lines },
    title: null,
    axis: { ticks: false, domain: false, labelPadding: 8, minExtent: 100 },
  };
  const stroke = { field: "colour", scale: null };
  const yOffset = { expr: "datum.shift" };
  const human = {
    transform: [{ filter: { field: "kind", oneOf: ["human", "stand-in"] } }],
    mark: { type: "rule", color: HUMAN_COLOUR, strokeDash: [2, 2] },
    encoding: { x: { ...x, field: "value" } },
  };
  const noData = {
    transform: [{ filter: "!isValid(datum.value)" }],
    mark: { type: "text", align: "left", x: 6, color: "#555555", fontSize: 9, yOffset },
    encoding: { y, text: { field: "note" } },
  };
  const intervals = {
    transform: [{ filter: "isValid(datum.lo)" }],
    mark: { type: "rule", strokeWidth: 1.5, yOffset },
    encoding: { y, stroke, x: { ...x, field: "lo" }, x2: { field: "hi" } },
  };
  const points = {
    transform: [{ filter: "isValid(datum.value)" }],
    mark: { type: "point", size: 50, opacity: 1, strokeWidth: 1.5, yOffset },
    encoding: {
      y,
      stroke,
      x: { ...x, field: "value" },
      fill: { field: "fill", scale: null },
      tooltip: [{ field: "observer" }, { field: "value", format: ".3~r" }],
    },
  };
  const zero = {
    transform: [{ aggregate: [{ op: "count", as: "count" }] }],
    mark: { type: "rule", color: "#bbbbbb" },
    encoding: { x: { datum: 0, type: "quantitative" } },
  };
  const hasIntervals = effects.some(({ lo }) => lo !== null);
  const hasHumanValue = effects[0].value !== null;
  return {
    data: { values },
    width: 270,
    height: 24 * lines.length,
    layer: [
      zero,
      ...(hasHumanValue ? [human] : []),
      noData,
      ...(hasIntervals ? [intervals] : []),
      points,
    ],
  } as TopLevelSpec;
}

/** The human effect, each network's and the controls', on one axis. */
export function effectChart(set: StudySet): HTMLElement {
  return chart(() => makeEffectSpec(set), {
    name: `${set.name}-effect`,
    context: `${set.info.title}. Filled: trained. Open: untrained.`,
  });
}
