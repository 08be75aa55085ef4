// A table that is wider than its card says so, and the keyboard can scroll it.

function signOverflow(frame) {
  const hidden = frame.scrollWidth - frame.clientWidth;
  frame.parentElement.classList.toggle("overflows", hidden > 1);
  frame.parentElement.classList.toggle("more", hidden - frame.scrollLeft > 1);
  if (hidden > 1) frame.tabIndex = 0;
  else frame.removeAttribute("tabindex");
}

const resizing = new ResizeObserver((frames) => frames.forEach(({ target }) => signOverflow(target)));
for (const frame of all(".scroll")) {
  resizing.observe(frame);
  frame.addEventListener("scroll", () => signOverflow(frame));
}
