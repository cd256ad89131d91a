// From the manifold's eight dimensions to the three that keep most of its spread.

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

const eight = [0, 1, 2, 3, 4, 5, 6, 7];

/** It eases toward each new set of places, so that the picture turns and never jumps. */
class Projection {
  centre = eight.map(() => 0);
  axes = [0, 1, 2].map((axis) => eight.map((d) => Number(d === axis)));
  reach = 0;
  /** @type {?{centre: number[], covariance: number[][], places: number[][]}} */
  goal = null;

  /** @param {number[][]} places */
  aim(places) {
    const centre = eight.map((d) => places.reduce((sum, p) => sum + p[d], 0) / places.length);
    const covariance = eight.map((i) => eight.map((j) => places.reduce((sum, p) => sum + (p[i] - centre[i]) * (p[j] - centre[j]), 0)));
    const first = !this.goal;
    this.goal = { centre, covariance, places };
    if (first) this.settle();
  }

  settle() {
    for (let i = 0; i < 30; i++) this.ease(1);
  }

  /** One damped step of orthogonal iteration. @param {number} rate from 0 to 1 */
  ease(rate) {
    if (!this.goal) return;
    const { centre, covariance, places } = this.goal;
    this.centre = this.centre.map((x, d) => x + rate * (centre[d] - x));
    const spread = eight.reduce((sum, d) => sum + covariance[d][d], 1e-12);
    this.axes.forEach((axis, n) => {
      let next = axis.map((x, d) => x + (4 * rate * dot(covariance[d], axis)) / spread);
      for (const earlier of this.axes.slice(0, n)) {
        const shared = dot(next, earlier);
        next = next.map((x, d) => x - shared * earlier[d]);
      }
      const length = Math.hypot(...next);
      this.axes[n] = next.map((x) => x / length);
    });
    const distances = places.map((p) => Math.hypot(...this.raw(p))).sort((a, b) => a - b);
    this.reach += rate * (Math.max(0.02, distances[Math.floor(0.97 * distances.length)]) - this.reach);
  }

  /** @param {number[]} place @returns {number[]} */
  raw(place) {
    const offset = place.map((x, d) => x - this.centre[d]);
    return this.axes.map((axis) => dot(axis, offset));
  }

  /** Nearly all places fall within the unit ball. @param {number[]} place @returns {number[]} */
  of(place) {
    return this.raw(place).map((x) => x / this.reach);
  }
}
