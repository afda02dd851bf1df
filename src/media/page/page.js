"use strict";

/** How far across `element` a pointer is, from 0 to 1. */
function fractionAcross(element, event) {
  const box = element.getBoundingClientRect();
  return Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
}

function setUpPicture(section) {
  const find = (selector) => section.querySelector(selector);
  const [stage, pan, split, zoom] = [".stage", ".pan", ".split", ".zoom"].map(find);
  const figures = [...section.querySelectorAll("figure")];
  const isZoomed = () => zoom.value !== "1";

  function showModes() {
    for (const side of ["left", "right"]) {
      const choice = find(`.${side}-mode`);
      const tube = figures[choice.selectedIndex].querySelector(".tube");
      find(`.side.${side} img`).src = (isZoomed() && tube.dataset.dots) || tube.src;
      find(`.side.${side} .tag`).textContent = choice.value;
    }
  }

  const showSplit = () => stage.style.setProperty("--split", `${split.value}%`);

  function showPan() {
    stage.style.setProperty("--left", `${-pan.scrollLeft}px`);
    stage.style.setProperty("--top", `${-pan.scrollTop}px`);
  }

  /** Zooms about the middle of what is in view. */
  function showZoom() {
    const x = (pan.scrollLeft + pan.clientWidth / 2) / pan.scrollWidth;
    const y = (pan.scrollTop + pan.clientHeight / 2) / pan.scrollHeight;
    stage.style.setProperty("--zoom", zoom.value);
    stage.classList.toggle("zoomed", isZoomed());
    pan.scrollTo(x * pan.scrollWidth - pan.clientWidth / 2, y * pan.scrollHeight - pan.clientHeight / 2);
    showPan();
    showModes();
  }

  function drag(event) {
    if (!event.buttons) return;
    if (!isZoomed()) {
      split.value = 100 * fractionAcross(stage, event);
      showSplit();
    } else if (event.pointerType === "mouse") {
      pan.scrollBy(-event.movementX, -event.movementY);
    }
  }

  figures.forEach((figure, position) => {
    for (const button of figure.querySelectorAll("button")) {
      button.addEventListener("click", () => {
        find(`.${button.dataset.side}-mode`).selectedIndex = position;
        showModes();
        stage.scrollIntoView({ block: "nearest" });
      });
    }
  });
  find(".left-mode").addEventListener("change", showModes);
  find(".right-mode").addEventListener("change", showModes);
  split.addEventListener("input", showSplit);
  zoom.addEventListener("change", showZoom);
  pan.addEventListener("scroll", showPan);
  pan.addEventListener("pointerdown", drag);
  pan.addEventListener("pointermove", drag);
  showSplit();
  showZoom();
}

/** Lets each voice's button dim the notes of the others, until it is pressed again. */
function setUpVoices(device) {
  const [buttons, voices] = [".voices button", ".voice"].map((it) => [...device.querySelectorAll(it)]);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const chosen = button.ariaPressed === "true" ? null : button;
      buttons.forEach((other, place) => {
        other.ariaPressed = other === chosen;
        voices[place].classList.toggle("dim", chosen !== null && other !== chosen);
      });
    });
  }
}

function setUpTune(section) {
  const [play, seek, time] = [".play", ".seek", ".time"].map((it) => section.querySelector(it));
  const seconds = Number(section.dataset.seconds);
  let audio = section.querySelector("input:checked").closest(".device").querySelector("audio");

  function showPosition() {
    const now = audio.currentTime;
    seek.value = now;
    time.value = `${Math.floor(now / 60)}:${String(Math.floor(now % 60)).padStart(2, "0")}`;
    seek.setAttribute("aria-valuetext", time.value);
    section.style.setProperty("--played", `${Math.min(100, (100 * now) / seconds)}%`);
    for (const scroll of section.querySelectorAll(".scroll")) {
      const x = (scroll.scrollWidth * now) / seconds - scroll.scrollLeft;
      if (x < 0 || x > scroll.clientWidth) scroll.scrollLeft += x - scroll.clientWidth / 10;
    }
    play.textContent = audio.paused ? "Play" : "Pause";
  }

  function start() {
    for (const other of document.querySelectorAll("audio")) {
      if (other !== audio) other.pause();
    }
    // Switching again before the sound has begun rejects the promise, and is no fault.
    audio.play().catch(() => {});
  }

  function switchTo(next) {
    if (next === audio) return;
    const wasPlaying = !audio.paused;
    next.currentTime = audio.currentTime;
    audio = next;
    if (wasPlaying) start();
  }

  function moveTo(position) {
    audio.currentTime = position;
    showPosition();
  }

  for (const device of section.querySelectorAll(".device")) {
    const [choice, own] = ["input", "audio"].map((it) => device.querySelector(it));
    choice.addEventListener("change", () => switchTo(own));
    for (const timeLine of device.querySelectorAll(".spectrogram, .notes")) {
      timeLine.addEventListener("click", (event) => {
        choice.checked = true;
        switchTo(own);
        moveTo(seconds * fractionAcross(timeLine, event));
      });
    }
    setUpVoices(device);
    for (const kind of ["timeupdate", "play", "pause"]) own.addEventListener(kind, showPosition);
  }
  // The devices' notes scroll together, so that the same moment lies above itself.
  const scrolls = [...section.querySelectorAll(".scroll")];
  for (const scroll of scrolls) {
    scroll.addEventListener("scroll", () => {
      if (!scroll.matches(":hover, :focus")) return;
      for (const other of scrolls) if (other !== scroll) other.scrollLeft = scroll.scrollLeft;
    });
  }
  play.addEventListener("click", () => (audio.paused ? start() : audio.pause()));
  seek.addEventListener("input", () => moveTo(Number(seek.value)));
}

document.querySelectorAll(".picture").forEach(setUpPicture);
document.querySelectorAll(".tune").forEach(setUpTune);
