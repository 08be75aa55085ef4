// What all the scripts share. data.py describes the data.
// Users' text reaches the page only as text nodes and attribute values.

const { task, unit, systems, strings } = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const counted = (number) => number.toLocaleString("en");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}
