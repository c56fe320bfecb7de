// Colours a line of source. A line is read alone, so a comment or string of several lines stays plain.

import { h } from "../../lib/dom.js";

/** @param {string} comment @param {string} keywords */
function grammar(comment, keywords) {
  const literal = String.raw`"(?:[^"\\]|\\.)*"|\b\d[\w.]*`;
  return new RegExp(
    String.raw`(?<comment>${comment}.*)|(?<literal>${literal})|(?<![.\w])(?:${keywords.replaceAll(" ", "|")})\b`,
    "g",
  );
}

const haskell = grammar("-- ", "case class data deriving do else if import in instance let module newtype of then type where");
const swiftOrC = grammar(
  "//",
  "actor any as async await break case catch class const continue default defer deinit do else enum extension false fileprivate " +
    "final for func guard if import in indirect init inout is let mutating nil override private protocol public repeat return " +
    "self some static struct subscript switch throw throws true try typealias var void weak where while",
);

/** Minified or generated code is cut here. */
export const longestLine = 400;

/**
 * @param {string} line
 * @param {string} file
 */
export function highlight(line, file) {
  const text = line.length > longestLine ? `${line.slice(0, longestLine)}…` : line;
  const pieces = [];
  let end = 0;
  for (const { 0: token, index, groups } of text.matchAll(/\.(hs|lhs|hsc)$/.test(file) ? haskell : swiftOrC)) {
    const kind = groups?.comment ? "muted" : groups?.literal ? "code-literal" : "code-keyword";
    pieces.push(text.slice(end, index), h("span", { class: kind }, token));
    end = index + token.length;
  }
  return [...pieces, text.slice(end)];
}
