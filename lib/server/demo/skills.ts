import type { Input, Plan, TaskPlan } from "../agent/skill.ts";
import { deliver, deliverInChunks, type DemoSkill, moveTo } from "./demo_skill.ts";
import { TCK_SKILLS } from "./tck_skills.ts";

const STORY = [
  "Once upon a time, ",
  "a small ferry ",
  "set out in thick fog. ",
  "It followed the bell of the north pier, ",
  "and everyone was home for tea.",
];

const TIMETABLE = "pier,departs\nNorth,09:00\nSouth,09:30\n";

const ECHO: DemoSkill = {
  id: "echo",
  name: "Echo",
  description: "Repeats any other text, with its files and data.",
  tags: ["demo"],
  examples: ["Good morning"],
  trigger: /^/,
  start: ({ text, attachments }) => deliver({ text: `Echo: ${text}` }, ...attachments),
};

const DEMO_SKILLS: DemoSkill[] = [
  {
    id: "book-ferry",
    name: "Book a ferry",
    description: "Asks which pier, then books a seat.",
    tags: ["demo", "multi-turn"],
    examples: ["book a ferry"],
    trigger: /ferry|\bbook\b/i,
    start: () => [moveTo("INPUT_REQUIRED", "Which pier?")],
    resume: ({ text: pier }) =>
      deliver({ text: `Booked seat 14A from ${pier}.` }, { data: { pier, seat: "14A" } }),
  },
  {
    id: "story",
    name: "Story",
    description: "Streams a short story in chunks.",
    tags: ["demo", "streaming"],
    examples: ["story"],
    trigger: /\bstory\b/i,
    start: () => deliverInChunks(STORY, 100),
  },
  {
    id: "slow",
    name: "Slow",
    description: "Works for 30 seconds, or as many as you say, unless you cancel it.",
    tags: ["demo", "cancel"],
    examples: ["slow 2", "slow"],
    trigger: /^slow(\s+\d+(\.\d+)?)?$/i,
    start: ({ text }) => {
      const seconds = Number(text.match(/[\d.]+/)?.[0] ?? 30);
      return [{ pauseMs: seconds * 1000 }, ...deliver({ text: `Done after ${seconds} s.` })];
    },
  },
  {
    id: "file",
    name: "File",
    description: "Returns the timetable as a CSV file.",
    tags: ["demo", "file"],
    examples: ["file"],
    trigger: /^file$/i,
    start: () =>
      deliver({ raw: btoa(TIMETABLE), filename: "timetable.csv", mediaType: "text/csv" }),
  },
  {
    id: "data",
    name: "Data",
    description: "Returns the next departure as structured data.",
    tags: ["demo", "data"],
    examples: ["data"],
    trigger: /^data$/i,
    start: () => deliver({ data: { pier: "North", departs: "09:00", seatsLeft: 12 } }),
  },
  {
    id: "fail",
    name: "Fail",
    description: 'Send "fail" to start a task that fails.',
    tags: ["demo", "failure"],
    // `init` and other tools expect every example to succeed, so this skill has none.
    examples: [],
    trigger: /^fail$/i,
    start: () => [moveTo("FAILED", "The timetable is offline")],
  },
  {
    id: "hello",
    name: "Hello",
    description: "Answers with a direct message, without a task.",
    tags: ["demo", "message"],
    examples: ["hello"],
    trigger: /^hello$/i,
    start: "Hello! I am the demo agent.",
  },
];

/** Every skill, in the card's order. */
export const SKILLS: DemoSkill[] = [ECHO, ...DEMO_SKILLS, ...TCK_SKILLS];

/** What the demo agent does with a new message. The message's text selects the skill. */
export function planFor(input: Input): Plan {
  const text = input.text.trim();
  const { start, resume, pushesWholeTask } =
    [...TCK_SKILLS, ...DEMO_SKILLS].find(({ trigger }) => trigger.test(text)) ?? ECHO;
  if (typeof start === "string") return { reply: [{ text: start }] };
  const next = resume && ((reply: Input): TaskPlan => ({
    steps: resume(reply),
    next,
    pushesWholeTask,
  }));
  return { steps: start(input), next, pushesWholeTask };
}
