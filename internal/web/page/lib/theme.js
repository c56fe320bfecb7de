// Light or dark: the system's choice, until the user makes one.

/** @param {HTMLElement} button */
export function offerThemes(button) {
  const root = document.documentElement;
  root.style.colorScheme = localStorage.getItem("theme") ?? "";
  button.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.style.colorScheme = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.style.colorScheme);
  });
}
