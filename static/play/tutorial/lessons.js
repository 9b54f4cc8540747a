/** The tutorial's posts. None turns on a case that a project's guidelines might decide otherwise. */

/** @import { Award, Card, ChooseView, MarkView, Post, Said } from "../messages.js" */

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {MarkView | ChooseView} view
 * @property {Said} key
 * @property {Award[]} awards for the right answer
 * @property {string} begin what the coach says first
 * @property {string} [pick] and once the right words are selected
 * @property {string} retry and after a wrong answer
 * @property {string} praise
 * @property {string} moral
 */

const PARIS = { id: "paris", name: "Paris", type: "LOCATION", description: "Capital of France" };
const JACKSON = { id: "jackson", name: "Michael Jackson", type: "PERSON", description: "Singer and dancer" };
const JORDAN = { id: "jordan", name: "Michael Jordan", type: "PERSON", description: "Basketball player" };
const PLANET = { id: "planet", name: "Mercury", type: "LOCATION", description: "The planet nearest the Sun" };
const FREDDIE = { id: "freddie", name: "Freddie Mercury", type: "PERSON", description: "Lead singer of Queen" };

/** The tutorial's KB: each entity with its aliases. @type {[Card, string][]} */
export const KB = [
  [PARIS, "paris"],
  [JACKSON, "michael jackson, king of pop"],
  [JORDAN, "michael jordan"],
];

/** @param {string} text @returns {Post} */
function post(text) {
  const tokens = [...text.matchAll(/(\s*)(\w+|\S)/gu)];
  return { gaps: tokens.map(([, gap]) => gap), words: tokens.map(([, , word]) => word), thread: [] };
}

/** @type {(first: number, last: number, entity: Card) => import("../messages.js").Spot} */
const spot = (first, last, entity) => ({ first, last, type: entity.type, entity });

/** @type {Award[]} */
const ALL_AGREED = [
  { reason: "span", points: 20, mark: 0 },
  { reason: "type", points: 10, mark: 0 },
  { reason: "link", points: 30, mark: 0 },
];

/** @type {Lesson[]} */
export const LESSONS = [
  {
    title: "Spot the name",
    view: { kind: "mark", post: post("Finally booked my trip to Paris!"), hints: [], taboo: [] },
    key: { marks: [spot(5, 5, PARIS)] },
    awards: ALL_AGREED,
    begin: "One word in this post is a name. Tap it.",
    pick: "Now say what it means: pick the capital of France.",
    retry: "Mark just “Paris”, as the capital of France.",
    praise: "That’s the game!",
    moral: "You score whenever your partner says the same.",
  },
  {
    title: "Nicknames count",
    view: { kind: "mark", post: post("Moonwalk practice, day nine. Watch out, King of Pop"), hints: [], taboo: [] },
    key: { marks: [spot(9, 11, JACKSON)] },
    awards: ALL_AGREED,
    begin: "This nickname is three words long. Tap its first word, then its last.",
    pick: "Who goes by that name? Pick him.",
    retry: "Mark just “King of Pop”, as the singer who moonwalked.",
    praise: "Smooth!",
    moral: "Knowing who is meant pays most.",
  },
  {
    title: "Hints can be wrong",
    view: {
      kind: "mark",
      post: post("Flying to Jordan to see the desert and the ruins"),
      hints: [spot(2, 2, JORDAN)],
      taboo: [],
    },
    key: { marks: [spot(2, 2, { name: "Jordan", type: "LOCATION" })] },
    awards: [
      { reason: "span", points: 10, mark: 0 },
      { reason: "type", points: 10, mark: 0 },
    ],
    begin: "The dashed line is the machine’s guess. Tap the word and judge for yourself.",
    pick: "No basketball here! The game doesn’t know this country yet: tap Location to add it.",
    retry: "Nobody flies to a basketball player. Mark just “Jordan”, and tap Location.",
    praise: "Not fooled!",
    moral: "Some hints are decoys, and accepting one costs points.",
  },
  {
    title: "Sometimes there’s nothing",
    view: { kind: "mark", post: post("my cat knocked the plant off the shelf again"), hints: [], taboo: [] },
    key: { marks: [] },
    awards: [{ reason: "no-names", points: 15 }],
    begin: "Is anyone or anything named here? If not, say so.",
    retry: "These are all ordinary words. Remove your marks with ×, then say that there are no names.",
    praise: "Nothing gets past you",
    moral: "Agreeing that there are no names pays too.",
  },
  {
    title: "Settle a dispute",
    view: {
      kind: "choose",
      post: post("Nobody could make a stadium sing like Mercury did"),
      options: [spot(7, 7, PLANET), spot(7, 7, FREDDIE)],
    },
    key: { choice: 1 },
    awards: [{ reason: "choice", points: 20 }],
    begin: "When others disagree, you decide. Who or what is “Mercury” here?",
    retry: "Read it again: who could make a stadium sing?",
    praise: "Case closed!",
    moral: "Once enough players agree, the game learns the name.",
  },
];
