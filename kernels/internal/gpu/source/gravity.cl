// The gravity kernels, for CUDA and OpenCL alike. After a change here, run
// `go generate` to remake the PTX; launch.go repeats the constants it needs.
//
// A block of 1,024 slots is 16 runs of 64. A run is dims+1 rows (coordinates,
// then weight) of 16 float4, one for each lane of the numeric contract: element
// e of lane l is slot 16e+l of the run. So a thread that owns a lane meets its
// slots in the contract's order, 16 bytes at a time, and its neighbours read
// the neighbouring bytes. Padding is zero: it adds nothing and ranks last.
//
// The source is compiled twice: with WIDE=0 for eight dimensions, all in
// registers, and with WIDE=1 for any number up to 64.

#define LANES 16
#define RUNS 16
#define SWEEP_THREADS 128
#define TEAMS (SWEEP_THREADS / LANES) // a team is 16 threads, one for each lane
#define FOLD_VALUES 8                 // sums folded between two barriers
#define FOLD_PITCH (SWEEP_THREADS + 1) // odd, so that rows start in different banks
#define COMBINE_THREADS 128
#define COMBINE_ROWS 32
#define SELECT_THREADS 256
#define SELECT_KEYS 2048

// A team of a tiled sweep serves SHARE queries (FORCE_SHARE for forces) with
// each point that it reads.
#if WIDE
#define DIMS dims
#define MAX_DIMS 64
#define EACH_DIM _Pragma("unroll 2")
#define SHARE 1
#define FORCE_SHARE 1
#define TILE_RUNS 1
#else
#define DIMS 8
#define MAX_DIMS 8
#define EACH_DIM _Pragma("unroll")
#define SHARE 4
#define FORCE_SHARE 2
#define TILE_RUNS 4
#endif

#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define RUN_SIZE ((DIMS + 1) * LANES)
#define TILE_SIZE (TILE_RUNS * (MAX_DIMS + 1) * LANES)

enum { FIELD, FORCE, BEST };

FUNCTION void spread(float4 v, float *e) {
	e[0] = v.x;
	e[1] = v.y;
	e[2] = v.z;
	e[3] = v.w;
}

FUNCTION void add_squares(float4 row, float query, float *r) {
	float x[4];
	spread(row, x);
	UNROLL for (u32 e = 0; e < 4; e++) {
		float difference = x[e] - query;
		r[e] = r[e] + difference * difference;
	}
}

// arrange turns one block, in place, from the host's tiles of 16 slots into
// runs. Only the first `filled` floats of all the points were sent.
KERNEL(SWEEP_THREADS) arrange(GLOBAL float4 *points, u32 filled, u32 dims) {
	SHARED float4 tiles[(MAX_DIMS + 1) * LANES];
	LOCAL const float *floats = (LOCAL const float *)tiles;
	ROLLED for (u32 run = 0; run < RUNS; run++) {
		const u32 at = (GROUP * RUNS + run) * RUN_SIZE;
		ROLLED for (u32 i = THREAD; i < RUN_SIZE; i += SWEEP_THREADS) {
			float4 v = {0.0f, 0.0f, 0.0f, 0.0f};
			if (at + i < filled / 4) v = points[at + i];
			tiles[i] = v;
		}
		BARRIER();
		ROLLED for (u32 i = THREAD; i < RUN_SIZE; i += SWEEP_THREADS) {
			float4 v = {floats[i], floats[i + RUN_SIZE], floats[i + 2 * RUN_SIZE], floats[i + 3 * RUN_SIZE]};
			points[at + i] = v;
		}
		BARRIER();
	}
}

// read_all is the roofline: it reads every byte of the points, a block to a
// group, and does next to nothing. The host gives a NaN's bits for `never`, which
// the compiler cannot know, so it keeps every load.
KERNEL(SWEEP_THREADS) read_all(GLOBAL const float4 *RESTRICT points, u32 dims, u32 never, GLOBAL float *RESTRICT out) {
	points += GROUP * (RUNS * RUN_SIZE) + THREAD;
	float sum = 0.0f;
	EACH_DIM for (u32 i = 0; i < RUNS * RUN_SIZE; i += SWEEP_THREADS) {
		float4 v = points[i];
		sum = sum + ((v.x + v.y) + (v.z + v.w));
	}
	if (BITS(sum) == never || GROUP + THREAD == 0) out[0] = sum;
}

// Scores are never negative, so keys sort by score descending, then slot
// ascending. No slot has the key 0, which stands for none.
FUNCTION u64 key_of(float weight, float r, u32 run, u32 e, u32 lane) {
	return (u64)BITS(weight / r) << 32 | (~lane - (run * 4 + e) * LANES);
}

FUNCTION u64 larger(u64 a, u64 b) { return a > b ? a : b; }

FUNCTION float fold_lanes(LOCAL const float *lanes) {
	float v[LANES];
	UNROLL for (u32 l = 0; l < LANES; l++) v[l] = lanes[l];
	UNROLL for (u32 l = 0; l < 8; l++) v[l] = v[l] + v[l + 8];
	UNROLL for (u32 l = 0; l < 4; l++) v[l] = v[l] + v[l + 4];
	return (v[0] + v[2]) + (v[1] + v[3]);
}

// sweep reduces each block for each query: to float sums, as
// out[block][query][component], or to the best key under the query's ceiling,
// as out[query][block].
//
// Tiled, a group takes one block through shared memory and its teams take
// different queries. Direct, for a few queries, its teams take different blocks
// straight from global memory. Groups that read the same blocks are numbered
// together, so that they find them in the cache. op and tiled are constants.
FUNCTION void sweep(const int op, const bool tiled, GLOBAL const float4 *RESTRICT points, u32 blocks, u32 dims,
                    GLOBAL const float *RESTRICT queries, u32 count, float eps,
                    GLOBAL const u64 *RESTRICT ceilings, GLOBAL void *RESTRICT out,
                    LOCAL float4 *tile, LOCAL void *fold) {
	const u32 share = !tiled ? 1 : op == FORCE ? FORCE_SHARE : SHARE;
	const u32 lane = THREAD % LANES, team = THREAD / LANES;
	const u32 across = tiled ? (count + TEAMS * share - 1) / (TEAMS * share) : count;
	const u32 first = tiled ? (GROUP % across * TEAMS + team) * share : GROUP % across;
	const u32 block = tiled ? GROUP / across : GROUP / across * TEAMS + team;

	// A team with no query or block of its own repeats the last one and writes
	// nothing, as every thread must reach every barrier.
	points += min(block, blocks - 1) * (RUNS * RUN_SIZE);
	float query[SHARE][MAX_DIMS], sum[FORCE_SHARE * MAX_DIMS];
	u64 best[SHARE], ceiling[SHARE];
	const u32 width = op == FORCE ? DIMS : 1;
	UNROLL for (u32 j = 0; j < share; j++) {
		u32 q = min(first + j, count - 1);
		EACH_DIM for (u32 d = 0; d < DIMS; d++) query[j][d] = queries[q * DIMS + d];
		EACH_DIM for (u32 d = 0; d < width; d++) sum[j * width + d] = 0.0f;
		best[j] = 0;
		ceiling[j] = op == BEST ? ceilings[q] : 0;
	}

	ROLLED for (u32 start = 0; start < RUNS; start += TILE_RUNS) {
		GLOBAL const float4 *source = points + start * RUN_SIZE;
		if (tiled) {
			BARRIER();
			EACH_DIM for (u32 i = 0; i < TILE_RUNS * RUN_SIZE; i += SWEEP_THREADS) {
				if (i + THREAD < TILE_RUNS * RUN_SIZE) tile[i + THREAD] = source[i + THREAD];
			}
			BARRIER();
		}
		ROLLED for (u32 run = 0; run < TILE_RUNS; run++) {
			const u32 at = run * RUN_SIZE + lane;
#define ROW(d) (tiled ? tile[at + (d) * LANES] : source[at + (d) * LANES])
			float r[SHARE][4], weight[4];
			spread(ROW(DIMS), weight);
			UNROLL for (u32 j = 0; j < share; j++) r[j][0] = r[j][1] = r[j][2] = r[j][3] = eps;
			EACH_DIM for (u32 d = 0; d < DIMS; d++) {
				float4 row = ROW(d);
				UNROLL for (u32 j = 0; j < share; j++) add_squares(row, query[j][d], r[j]);
			}
			UNROLL for (u32 j = 0; j < share; j++) {
				float pull[4];
				UNROLL for (u32 e = 0; e < 4; e++) {
					if (op == FIELD) sum[j] = sum[j] + weight[e] / ROOT(r[j][e]);
					if (op == FORCE) pull[e] = weight[e] / (r[j][e] * ROOT(r[j][e]));
					if (op == BEST) {
						u64 key = key_of(weight[e], r[j][e], block * RUNS + start + run, e, lane);
						if (key > best[j] && key < ceiling[j]) best[j] = key;
					}
				}
				if (op != FORCE) continue;
				EACH_DIM for (u32 d = 0; d < DIMS; d++) {
					float x[4], total = sum[j * DIMS + d];
					spread(ROW(d), x);
					UNROLL for (u32 e = 0; e < 4; e++) total = total + (x[e] - query[j][d]) * pull[e];
					sum[j * DIMS + d] = total;
				}
			}
		}
	}

	if (op == BEST) {
		LOCAL u64 *keys = (LOCAL u64 *)fold;
		UNROLL for (u32 j = 0; j < share; j++) keys[j * FOLD_PITCH + THREAD] = best[j];
		BARRIER();
		if (lane < share && first + lane < count && block < blocks) {
			u64 key = 0;
			UNROLL for (u32 l = 0; l < LANES; l++) key = larger(key, keys[lane * FOLD_PITCH + team * LANES + l]);
			((GLOBAL u64 *)out)[(first + lane) * blocks + block] = key;
		}
		return;
	}
	LOCAL float *sums = (LOCAL float *)fold;
	const u32 values = share * width;
#if WIDE
	ROLLED
#else
	UNROLL
#endif
	for (u32 start = 0; start < values; start += FOLD_VALUES) {
		UNROLL for (u32 v = 0; v < FOLD_VALUES; v++) {
			if (start + v < values) sums[v * FOLD_PITCH + THREAD] = sum[start + v];
		}
		BARRIER();
		u32 column = first * width + start + lane;
		if (lane < FOLD_VALUES && start + lane < values && column < count * width && block < blocks) {
			((GLOBAL float *)out)[block * count * width + column] = fold_lanes(sums + lane * FOLD_PITCH + team * LANES);
		}
		BARRIER();
	}
}

#define SWEEP(name, op, tiled)                                                                            \
	KERNEL(SWEEP_THREADS) name(GLOBAL const float4 *RESTRICT points, u32 blocks, u32 dims,                \
	                           GLOBAL const float *RESTRICT queries, u32 count, float eps,                \
	                           GLOBAL const u64 *RESTRICT ceilings, GLOBAL u64 *RESTRICT out) {           \
		SHARED float4 tile[tiled ? TILE_SIZE : 1];                                                        \
		SHARED u64 fold[FOLD_VALUES * FOLD_PITCH / 2];                                                    \
		sweep(op, tiled, points, blocks, dims, queries, count, eps, ceilings, out, tile, fold);           \
	}

SWEEP(field_direct, FIELD, false)
SWEEP(field_tiled, FIELD, true)
SWEEP(force_direct, FORCE, false)
SWEEP(force_tiled, FORCE, true)
SWEEP(best_direct, BEST, false)
SWEEP(best_tiled, BEST, true)

// combine takes five steps up the contract's tree: it adds each 32 rows
// pairwise into one row of doubles. The rows are floats if narrow is set. A sum
// is never -0, so adding +0 for a missing row is the same as carrying the odd one.
KERNEL(COMBINE_THREADS) combine(GLOBAL const double *RESTRICT in, u32 narrow, u32 rows, u32 columns,
                                GLOBAL double *RESTRICT out) {
	const u32 cell = GROUP * COMBINE_THREADS + THREAD;
	const u32 first = cell / columns * COMBINE_ROWS, column = cell % columns;
	if (first >= rows) return;
	double v[COMBINE_ROWS];
	if (narrow) {
		UNROLL for (u32 i = 0; i < COMBINE_ROWS; i++) {
			v[i] = ((GLOBAL const float *)in)[min(first + i, rows - 1) * columns + column];
		}
	} else {
		UNROLL for (u32 i = 0; i < COMBINE_ROWS; i++) v[i] = in[min(first + i, rows - 1) * columns + column];
	}
	UNROLL for (u32 i = 0; i < COMBINE_ROWS; i++) v[i] = first + i < rows ? v[i] : 0.0;
	// Laid out as a heap, each sum of neighbours follows those that it needs.
	double tree[2 * COMBINE_ROWS];
	UNROLL for (u32 i = 0; i < COMBINE_ROWS; i++) tree[COMBINE_ROWS + i] = v[i];
	UNROLL for (u32 i = COMBINE_ROWS - 1; i > 0; i--) tree[i] = tree[2 * i] + tree[2 * i + 1];
	out[cell] = tree[1];
}

// sort_keys is a bitonic sort, descending, of the first n keys; it pads them
// with zeros to a power of two. The whole group calls it with the same n.
FUNCTION void sort_keys(LOCAL u64 *keys, u32 n) {
	u32 size = 1;
	while (size < n) size *= 2;
	if (n > 0) {
		ROLLED for (u32 i = n + THREAD; i < size; i += SELECT_THREADS) keys[i] = 0;
	}
	BARRIER();
	u32 length = 2, stride = 1;
	ROLLED while (length <= size) {
		ROLLED for (u32 pair = THREAD; pair < size / 2; pair += SELECT_THREADS) {
			u32 low = 2 * pair - (pair & (stride - 1));
			u64 a = keys[low], b = keys[low + stride];
			if ((a < b) == ((low & length) == 0)) {
				keys[low] = b;
				keys[low + stride] = a;
			}
		}
		BARRIER();
		length = stride == 1 ? 2 * length : length;
		stride = stride == 1 ? length / 2 : stride / 2;
	}
}

// select_top writes each query's k best keys under its ceiling, descending, and
// zeros where there are fewer. One group serves one query; k is at most
// SELECT_THREADS, and picked has room for a number per block and query.
//
// Any k of the blocks' best keys are k different points, so the least of them
// is a bar that the k-th best point meets. Only the blocks whose best key meets
// it, about k of them, are read again.
KERNEL(SELECT_THREADS) select_top(GLOBAL const float4 *RESTRICT points, u32 blocks, u32 dims,
                                  GLOBAL const float *RESTRICT queries, u32 k, float eps,
                                  GLOBAL const u64 *RESTRICT ceilings, GLOBAL const u64 *RESTRICT bests,
                                  GLOBAL u32 *picked, GLOBAL u64 *RESTRICT out) {
	SHARED u64 keys[SELECT_KEYS];
	SHARED u32 picks, held;
	queries += GROUP * DIMS;
	bests += GROUP * blocks;
	picked += GROUP * blocks;
	const u64 ceiling = ceilings[GROUP];

	u64 mine = 0;
	_Pragma("unroll 8") for (u32 b = THREAD; b < blocks; b += SELECT_THREADS) mine = larger(mine, bests[b]);
	keys[THREAD] = mine;
	if (THREAD == 0) picks = held = 0;
	sort_keys(keys, SELECT_THREADS);
	u64 bar = larger(keys[k - 1], 1);
	if (mine >= bar) {
		// Eight loads at a time, so that their latencies overlap.
		ROLLED for (u32 start = THREAD; start < blocks; start += 8 * SELECT_THREADS) {
			u64 best[8];
			UNROLL for (u32 i = 0; i < 8; i++) best[i] = bests[min(start + i * SELECT_THREADS, blocks - 1)];
			UNROLL for (u32 i = 0; i < 8; i++) {
				u32 b = start + i * SELECT_THREADS;
				if (b < blocks && best[i] >= bar) picked[TAKE_TICKET(&picks)] = b;
			}
		}
	}
	BARRIER();

	const u32 total = picks;
	u32 kept = 0;
	ROLLED for (u32 pick = 0; pick < total; pick++) {
		const u32 run = picked[pick] * RUNS + THREAD / LANES;
		GLOBAL const float4 *rows = points + run * RUN_SIZE + THREAD % LANES;
		float r[4] = {eps, eps, eps, eps}, weight[4];
		spread(rows[DIMS * LANES], weight);
		EACH_DIM for (u32 d = 0; d < DIMS; d++) add_squares(rows[d * LANES], queries[d], r);
		UNROLL for (u32 e = 0; e < 4; e++) {
			u64 key = key_of(weight[e], r[e], run, e, THREAD % LANES);
			if (key >= bar && key < ceiling) keys[TAKE_TICKET(&held)] = key;
		}
		BARRIER();

		// Keep only the best k at the end, and whenever another block might not fit.
		kept = held;
		const bool trim = pick + 1 == total || kept > SELECT_KEYS - 4 * SELECT_THREADS;
		sort_keys(keys, trim ? kept : 0);
		if (trim && kept >= k) {
			kept = k;
			bar = keys[k - 1];
			if (THREAD == 0) held = k;
		}
		BARRIER();
	}
	if (THREAD < k) out[GROUP * k + THREAD] = THREAD < kept ? keys[THREAD] : 0;
}
