// Ranks texts against a question in everyday words.
/* exported SearchIndex */

const FILLERS = new Set(("a an the of to in on for with and or is are be do does did i my me it its how what why " +
  "when where which can use using make get want need so too this that from by at as example sample about").split(" "));

// Each line's words stand in for one another, at a discount.
const ALIKE = [
  "picture image photo photograph", "frames video movie animation", "blur smooth soften", "specks noise denoise",
  "scale resize enlarge shrink zoom", "edge outline contour", "mandelbrot fractal", "compress shrink zip",
  "matrix matrices", "multiply mul matmul gemm", "inverse invert inversion", "solve equation",
  "sum add total reduction", "sort order", "fft fourier frequency spectrum", "random dice rng",
  "neural perceptron ai ml learning train", "price finance stock", "simulation physics", "gravity planet star galaxy",
  "balls fluid water", "mesh 3d triangle", "track follow", "pack nest cut",
  "fast speed slow faster performance optimise optimize", "time timing benchmark measure profile",
  "debug bug crash wrong error", "thread item", "group block workgroup", "local shared", "barrier synchronise sync",
  "colour color", "find detect", "result answer",
  "smallest hello beginner simple start", "device gpu card", "mali arm board",
].map((line) => line.split(" ").map(stem));
const ALIKE_WEIGHT = 0.6, PREFIX_WEIGHT = 0.7, LEAST_SHARE_OF_BEST = 0.2;

function stem(word) {
  return word.replace(/(?<=\w{3})(ications?|ies|ied|ing|ions?|ed|es|e|y|(?<!s)s)$/, "").replace(/(\w)\1$/, "$1");
}

function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) || [];
}

class SearchIndex {
  /** Each entry has `fields`: [[text, weight]]. */
  constructor(entries) {
    this.entries = entries;
    this.stems = new Map();  // stem -> entry -> its weight there
    for (const entry of entries) {
      for (const [text, weight] of entry.fields) {
        const counts = new Map(), humps = (text.match(/\b[a-z]+[A-Z]\w*/g) || []).join(" ").replace(/[A-Z]+/g, " $&");
        for (const word of wordsOf(`${text} ${humps}`).map(stem)) counts.set(word, (counts.get(word) || 0) + 1);
        for (const [word, count] of counts) {
          const weights = this.stems.get(word) || this.stems.set(word, new Map()).get(word);
          weights.set(entry, (weights.get(entry) || 0) + weight * Math.min(2, count ** 0.3));
        }
      }
    }
  }

  /** Map(stem -> how well it matches the word). A word may be only the start of one, as it is while typing. */
  matches(word) {
    const root = stem(word), alike = ALIKE.filter((line) => line.includes(root)).flat();
    const longer = word.length < 3 ? [] : [...this.stems.keys()].filter((other) => other.startsWith(root));
    return new Map([...alike.map((other) => [other, ALIKE_WEIGHT]), ...longer.map((other) => [other, PREFIX_WEIGHT]),
      [root, 1]]);
  }

  /** [{entry, score}], best first. Rare words count for more, and so does having all of them. */
  find(query) {
    const all = wordsOf(query), telling = all.filter((word) => !FILLERS.has(word));
    const words = telling.length > 0 ? telling : all, found = new Map();
    for (const word of words) {
      const best = new Map();
      for (const [other, fit] of this.matches(word)) {
        for (const [entry, weight] of this.stems.get(other) || []) {
          best.set(entry, Math.max(best.get(entry) || 0, fit * weight));
        }
      }
      const rarity = Math.log(1 + this.entries.length / best.size);
      for (const [entry, weight] of best) found.set(entry, [...(found.get(entry) || []), weight * rarity]);
    }
    const hits = [...found].map(([entry, scores]) =>
      ({ entry, score: scores.reduce((a, b) => a + b) * (scores.length / words.length) ** 2 }));
    return hits.sort((a, b) => b.score - a.score).filter((hit) => hit.score >= LEAST_SHARE_OF_BEST * hits[0].score);
  }

  /** The sentence of the text that has most of the query's words. */
  excerpt(text, query) {
    const wanted = wordsOf(query).filter((word) => !FILLERS.has(word)).map((word) => this.matches(word));
    const fit = (sentence) => {
      const stems = wordsOf(sentence).map(stem);
      return wanted.reduce((sum, matches) => sum + Math.max(0, ...stems.map((word) => matches.get(word) || 0)), 0);
    };
    return text.split(/(?<=[.?])\s+|\n/).reduce((best, sentence) => (fit(sentence) > fit(best) ? sentence : best));
  }
}
