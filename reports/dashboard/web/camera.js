// The camera's picture. The next is asked for once the last has come, so a slow link only lowers the rate.

let watching = false, fetchingFrame = false;

/** How many frames had shown a change, when that last rose, and when a picture was last asked for. */
const motion = { frames: NaN, seen: -Infinity, fetched: -Infinity };

/** @type {(camera: Camera|undefined, present: boolean) => void} */
function showCamera(camera, present) {
  watching = Boolean(camera?.connected && !camera.ended) && present;
  if (camera) {
    if (camera.looks + camera.dropped > motion.frames) motion.seen = performance.now();
    motion.frames = camera.looks + camera.dropped;
  }
  label("sight-note", camera ? `${counted(camera.looks, "look")}, ${whole(camera.dropped)} dropped` : "");
  if (camera) $("sight-note").title = `${camera.source}, described by ${camera.sight}`;
  let why = "Waiting for a picture…";
  if (!present) why = "A run holds descriptions, not pictures.";
  else if (!camera) why = "No camera. Start with --camera 0 to give it sight.";
  else if (camera.ended) why = "The video has ended.";
  else if (!camera.connected) why = "The camera is lost. Reconnecting…";
  $("no-frame").textContent = why;
  if (!watching) showFrame(false);
  else if (!$("frame").src) fetchFrame();
}

/** @type {(there: boolean) => void} */
function showFrame(there) {
  $("frame").hidden = !there;
  $("no-frame").hidden = there;
}

$("frame").onload = $("frame").onerror = (/** @type {Event} */ event) => {
  fetchingFrame = false;
  showFrame(watching && event.type === "load");
};

/** @type {() => void} */
function fetchFrame() {
  if (!watching || fetchingFrame || document.hidden) return;
  // Each picture costs the actor an encoding, so a still scene gets one in two seconds.
  const now = performance.now();
  if (now - motion.seen > 3000 && now - motion.fetched < 2000) return;
  motion.fetched = now;
  fetchingFrame = true;
  $("frame").src = address("camera.jpg", { at: Date.now() });
}

setInterval(fetchFrame, 200);
