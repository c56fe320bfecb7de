// What is timed, from inside the page. Each gives milliseconds.

/** @returns {Promise<number>} */
const frame = () => new Promise(requestAnimationFrame);

/** @param {string} selector */
async function drawn(selector) {
  while (!document.querySelector(selector)) await frame();
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Types words into the search box, and waits for their matches.
 * @param {string} words
 */
async function search(words) {
  const input = /** @type {HTMLInputElement} */ (await drawn("#search input"));
  const start = performance.now();
  input.value = words;
  input.dispatchEvent(new Event("input"));
  while (document.querySelector("#search [aria-busy]")) await new Promise((resume) => setTimeout(resume));
  if (document.querySelector("#search .error")) throw new Error(`the search for ${words} failed`);
  return performance.now() - start;
}

const timings = {
  /** @param {number} started when bonnet was, in Unix time */
  async first(started) {
    await drawn("main h1");
    return Date.now() - started;
  },

  /** The slowest keystroke of several searches, once the index is there. */
  async search() {
    await search("first");
    let slowest = 0;
    for (const words of ["e", "rule valid", "SyntaxVisitor", "no such name", "getter is"]) {
      for (let typed = 1; typed <= words.length; typed++) slowest = Math.max(slowest, await search(words.slice(0, typed)));
    }
    return slowest;
  },

  /** The 95th percentile of the time between frames, while the instances of the largest type fly by. */
  async scroll() {
    location.hash = "#/heap/census";
    (await drawn(".census-types a.list-row")).click();
    const scroller = /** @type {HTMLElement} */ ((await drawn(".census-middle a.list-row")).closest(".list-scroller"));
    const gaps = [];
    for (let last = await frame(); gaps.length < 240; ) {
      // Mostly as a wheel would, with a drag of the bar now and then.
      scroller.scrollTop += gaps.length % 60 === 0 ? scroller.scrollHeight / 5 : 30;
      const now = await frame();
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b)[Math.floor(gaps.length * 0.95)];
  },
};

Object.assign(globalThis, { timings });
