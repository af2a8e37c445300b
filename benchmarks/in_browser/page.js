// Runs in the page. It moves the mouse once for each frame of the screen, and notes when pictures land.
window.bench = {
  landed: [],
  figures: [],
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),

  mouse(target, type, clientX, clientY) {
    // Unlike a MouseEvent, a PointerEvent keeps fractions of a pixel.
    target.dispatchEvent(new PointerEvent(type, { clientX, clientY, buttons: 1, bubbles: true }));
  },

  async rest(times, ms) {
    const from = performance.now();
    while (performance.now() - Math.max(from, times.at(-1) ?? 0) < ms) await this.sleep(20);
  },

  async drag(target, x, y, distance, seconds, cause) {
    const moves = [];
    this.landed.length = 0;
    this.mouse(target, "pointerdown", x, y);
    this.mouse(target, "mousedown", x, y);
    const start = performance.now();
    let at = x;
    while (performance.now() - start < seconds * 1000) {
      await new Promise(requestAnimationFrame);
      at = x + (distance * (performance.now() - start)) / (seconds * 1000);
      const time = performance.now();
      this.mouse(target, "mousemove", at, y);
      moves.push([time, cause(at)]);
    }
    this.mouse(target, "pointerup", at, y);
    this.mouse(target, "mouseup", at, y);
    return moves;
  },

  dragSlider(label, part, seconds) {
    const slider = [...document.querySelectorAll(".widget-slider")].find(
      (each) => each.querySelector(".widget-label").textContent === label,
    );
    const track = slider.querySelector(".noUi-target");
    const handle = slider.querySelector(".noUi-handle");
    const box = handle.getBoundingClientRect();
    const place = () => track.noUiSlider.get(true);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    return this.drag(handle, x, y, part * track.offsetWidth, seconds, place);
  },

  place(x, y) {
    const canvas = document.querySelector(".rt-picture");
    const box = canvas.getBoundingClientRect();
    const scale = box.width / canvas.width;
    return { canvas, scale, left: box.x, x: box.x + x * scale, y: box.y + y * scale };
  },

  dragPicture(fromX, fromY, pixels, seconds) {
    const { canvas, scale, left, x, y } = this.place(fromX, fromY);
    return this.drag(canvas, x, y, pixels * scale, seconds, (at) => (at - left) / scale);
  },

  // The time of the interrupt, and the milliseconds until the page shows that `code` has stopped.
  async interrupt(code, inBackground) {
    const { kernel } = [...jupyterapp.shell.widgets("main")][0].sessionContext.session;
    const running = kernel.requestExecute({ code, stop_on_error: false }).done;
    if (inBackground) await running;
    await this.sleep(1000);
    const pressed = Date.now();
    kernel.interrupt();
    await running;
    const status = document.querySelector(".rt-status");
    while (inBackground && !status.textContent.includes("Stopped")) await this.sleep(2);
    return [pressed, Date.now() - pressed];
  },

  // Milliseconds from a click until both figures beside the picture are painted.
  async click(atX, atY) {
    const { canvas, x, y } = this.place(atX, atY);
    this.figures.length = 0;
    const start = performance.now();
    this.mouse(canvas, "mousedown", x, y);
    this.mouse(canvas, "mouseup", x, y);
    while (this.figures.length < 2 && performance.now() - start < 5000) await this.sleep(5);
    return this.figures.length < 2 ? Infinity : this.figures[1] - start;
  },
};

const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
  drawImage.apply(this, given);
  if (this.canvas.classList?.contains("rt-picture")) bench.landed.push(performance.now());
};
const lookout = setInterval(() => {
  // The message over the picture is hidden once there is one.
  if (!document.querySelector(".rt-frame > .rt-message.rt-hidden")) return;
  bench.firstPicture = Date.now();
  clearInterval(lookout);
}, 20);
new MutationObserver((changes) => {
  for (const node of changes.flatMap((change) => [...change.addedNodes])) {
    if (node.matches?.(".rt-figure svg")) {
      // A task that is queued in an animation frame runs once that frame is painted.
      requestAnimationFrame(() => setTimeout(() => bench.figures.push(performance.now())));
    }
    const isPicture = node.matches?.(".widget-interact img") ?? false;
    const picture = isPicture ? node : node.querySelector?.(".widget-interact img");
    if (picture && picture.src !== bench.lastSource) {
      bench.lastSource = picture.src;
      bench.landed.push(performance.now());
    }
  }
}).observe(document, { childList: true, subtree: true });
