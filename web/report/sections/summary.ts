// The opening section: a row for each illusion, and then the other headlines.

import { element, note } from "../elements";
import type { Results, Sentence } from "../results";
import { withoutTitle, type Section } from "../section";
import { effectChart } from "../study/effects";
import { listSets, type StudySet } from "../study/study_set";

const LEGEND =
  "A filled blue point is a trained network, and an open orange one its untrained control. Lines are 95% intervals. “Not measurable” means that the read-out is less precise than people, or does not transfer to the real figure.";

function renderHeadline({ section, text }: Sentence, sections: Section[]): HTMLElement {
  const target = sections.find(({ id }) => id === section);
  const link = target ? element("a", { href: `#${section}` }, target.title) : "";
  const words = target ? element("p", {}, withoutTitle(text, target.title)) : note(text);
  return element("div", { className: "headline" }, element("div", {}, link), words);
}

function renderEffect(set: StudySet, { text }: Sentence): HTMLElement {
  const { title } = set.info;
  const image = element("img", { src: set.results.picture(set.info.picture), alt: "" });
  return element(
    "article",
    { className: "effect" },
    element("a", { href: `#${set.section}` }, title, image),
    effectChart(set),
    element("p", {}, withoutTitle(text, title)),
  );
}

export function summarySection(results: Results, sections: Section[]): Section[] {
  const headlines = results.sentences.filter((sentence) => sentence.is_headline);
  const render = () => {
    const sets = listSets(results).filter((set) => set.rows("effects").length > 0);
    const setHeadlines = sets.map((set) =>
      headlines.find(({ section }) => section === set.section)!,
    );
    const others = headlines.filter((sentence) => !setHeadlines.includes(sentence));
    return [
      ...sets.map((set, index) => renderEffect(set, setHeadlines[index])),
      ...(sets.length > 0 ? [note(LEGEND)] : []),
      ...others.map((sentence) => renderHeadline(sentence, sections)),
    ];
  };
  // The first section opens with its own sentences, which need not appear twice in a row.
  const isRedundant = headlines.every(({ section }) => section === sections[0]?.id);
  return isRedundant ? [] : [{ id: "found", title: "What was found", render }];
}
