import { type Message, Part } from "../../deps/sdk_server.ts";
import { deliver, deliverInChunks, type Input, type PartJson, type Skill } from "../agent/skill.ts";
import { TCK_SKILLS } from "./tck_skills.ts";

const STORY = [
  "Once upon a time, ",
  "a small ferry ",
  "set out in thick fog. ",
  "It followed the bell of the north pier, ",
  "and everyone was home for tea.",
];

const TIMETABLE = "pier,departs\nNorth,09:00\nSouth,09:30\n";

const ECHO: Skill = {
  id: "echo",
  name: "Echo",
  description: "Repeats any other text, with its files and data.",
  tags: ["demo"],
  examples: ["Good morning"],
  trigger: /^/,
  start: ({ text, attachments }) => deliver({ text: `Echo: ${text}` }, ...attachments),
};

const DEMO_SKILLS: Skill[] = [
  {
    id: "book-ferry",
    name: "Book a ferry",
    description: "Asks which pier, then books a seat.",
    tags: ["demo", "multi-turn"],
    examples: ["book a ferry"],
    trigger: /ferry|\bbook\b/i,
    start: () => [{ state: "INPUT_REQUIRED", say: "Which pier?" }],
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
    // Tools, such as `init`, take an example for something that works.
    examples: [],
    trigger: /^fail$/i,
    start: () => [{ state: "FAILED", say: "The timetable is offline" }],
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
export const SKILLS: Skill[] = [ECHO, ...DEMO_SKILLS, ...TCK_SKILLS];

/** Splits a message into what skills read. */
export function inputOf({ parts }: Message): Input {
  const texts = parts.flatMap(({ content }) => content?.$case === "text" ? [content.value] : []);
  const others = parts.filter(({ content }) => content?.$case !== "text");
  return { text: texts.join("\n"), attachments: others.map((p) => Part.toJSON(p) as PartJson) };
}

/** The skill that a task's first message selects. */
export function skillFor(first: Message): Skill {
  const text = inputOf(first).text.trim();
  return [...TCK_SKILLS, ...DEMO_SKILLS].find(({ trigger }) => trigger.test(text)) ?? ECHO;
}
