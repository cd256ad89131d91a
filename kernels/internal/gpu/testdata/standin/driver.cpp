// A stand-in for libcuda.so.1 that runs PTX on the CPU and is stricter than the
// real driver: it notes every misuse, including those that a GPU would let pass.
// Tests steer it through the standin_ functions at the end.
#include <cstdio>
#include <list>
#include <mutex>

#include "api.h"
#include "machine.h"

namespace {

struct State {
	std::map<string, u64> settings = {{"memory", 64 << 20}, {"version", 12000}, {"capability", 90}, {"devices", 1}};
	Machine machine;
	std::list<vector<Kernel>> modules;
	bool initialised = false;
	int retains = 0, pushes = 0;
	u64 used = 0, nextAddress = 0x7f0000000000;
	CUresult sticky = CUDA_SUCCESS; // a kernel's fault, which every later call reports
	std::map<string, u64> counts;
	string misuse, failing;
	u64 failingCall = 0;
} state;

std::mutex mutex;
thread_local int depth = 0; // of this thread's stack of contexts
const CUcontext theContext = reinterpret_cast<CUcontext>(&state);

struct Refusal {
	CUresult result;
	string why;
};

void require(bool ok, CUresult result, const char *why) {
	if (!ok) throw Refusal{result, why};
}

enum Needs { Nothing, Init, Context };

template <class Body> CUresult serve(const char *name, Needs needs, Body body) {
	std::lock_guard lock(mutex);
	try {
		require(needs == Nothing || state.initialised, CUDA_ERROR_NOT_INITIALIZED, "before cuInit");
		require(needs != Context || (depth > 0 && state.retains > 0), CUDA_ERROR_INVALID_CONTEXT, "no context on this thread");
		if (++state.counts[name] == state.failingCall && state.failing == name) return CUDA_ERROR_UNKNOWN;
		return needs == Context && state.sticky ? state.sticky : body();
	} catch (const Refusal &refusal) {
		state.misuse += string(name) + ": " + refusal.why + "\n";
		return refusal.result;
	}
}

template <class T, class V> CUresult give(T *out, V value) {
	require(out, CUDA_ERROR_INVALID_VALUE, "null result");
	*out = T(value);
	return CUDA_SUCCESS;
}

void requireDevice(CUdevice device) { require(device == 0, CUDA_ERROR_INVALID_DEVICE, "no such device"); }

Word *copied(CUdeviceptr address, const void *host, size_t bytes) {
	require(host && bytes > 0 && bytes % 4 == 0 && address % 4 == 0, CUDA_ERROR_INVALID_VALUE, "not a copy of whole words");
	Word *words = state.machine.span(address, bytes);
	require(words, CUDA_ERROR_INVALID_VALUE, "out of bounds");
	return words;
}

auto findModule(CUmodule handle) {
	auto found = std::find_if(state.modules.begin(), state.modules.end(), [&](auto &m) { return CUmodule(&m) == handle; });
	require(found != state.modules.end(), CUDA_ERROR_INVALID_HANDLE, "no such module");
	return found;
}

const Kernel &findKernel(CUfunction handle) {
	for (auto &module : state.modules) {
		for (Kernel &kernel : module) {
			if (CUfunction(&kernel) == handle) return kernel;
		}
	}
	throw Refusal{CUDA_ERROR_INVALID_HANDLE, "no such function"};
}

} // namespace

#define SERVE(needs, ...) return serve(__func__, needs, [&]() -> CUresult { __VA_ARGS__; return CUDA_SUCCESS; })

extern "C" {

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(result, value) if (error == result) return *name = #result, CUDA_SUCCESS;
	RESULTS(NAME)
	return *name = nullptr, CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags) {
	SERVE(Nothing,
		require(flags == 0, CUDA_ERROR_INVALID_VALUE, "flags must be 0");
		if (!state.settings["devices"]) return CUDA_ERROR_NO_DEVICE;
		state.initialised = true);
}

CUresult cuDriverGetVersion(int *version) { SERVE(Nothing, give(version, state.settings["version"])); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) { SERVE(Init, requireDevice(ordinal); give(device, 0)); }

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
	SERVE(Init,
		requireDevice(device);
		require(name && length > 0, CUDA_ERROR_INVALID_VALUE, "no room for the name");
		std::snprintf(name, length, "Stand-in driver"));
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
	SERVE(Init,
		requireDevice(device);
		if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return give(value, state.settings["capability"] / 10);
		if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return give(value, state.settings["capability"] % 10);
		if (attribute == CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) return give(value, 1000000);
		require(attribute == CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, CUDA_ERROR_INVALID_VALUE, "unknown attribute");
		give(value, 64));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
	SERVE(Init, requireDevice(device); give(context, theContext); state.retains++);
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
	SERVE(Init, requireDevice(device); require(state.retains > 0, CUDA_ERROR_INVALID_CONTEXT, "not retained"); state.retains--);
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
	SERVE(Init,
		require(context == theContext && state.retains > 0, CUDA_ERROR_INVALID_CONTEXT, "no such context");
		depth++, state.pushes++);
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
	SERVE(Init,
		require(depth > 0, CUDA_ERROR_INVALID_CONTEXT, "no context on this thread");
		depth--, state.pushes--;
		if (context) *context = theContext);
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) {
	SERVE(Context, give(total, state.settings["memory"]); give(free, *total - std::min<u64>(*total, state.used)));
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
	SERVE(Context,
		require(bytes > 0 && bytes % 4 == 0, CUDA_ERROR_INVALID_VALUE, "not a size in whole words");
		if (state.used + bytes > state.settings["memory"]) return CUDA_ERROR_OUT_OF_MEMORY;
		// Addresses lie far apart and are never used twice, so strays and stale ones hit nothing.
		give(address, state.nextAddress += 1ull << 36);
		state.machine.global[*address].resize(bytes / 4);
		state.used += bytes;
		state.counts["peak"] = std::max(state.counts["peak"], state.used));
}

CUresult cuMemFree_v2(CUdeviceptr address) {
	SERVE(Context,
		require(state.machine.global.count(address), CUDA_ERROR_INVALID_VALUE, "not an allocation");
		state.used -= 4 * state.machine.global[address].size();
		state.machine.global.erase(address));
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
	SERVE(Context, state.machine.write(copied(to, from, bytes), from, bytes); state.counts["sent"] += bytes);
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
	SERVE(Context,
		const Word *words = copied(from, to, bytes);
		for (size_t i = 0; i < bytes / 4; i++) {
			require(words[i].wroteIn, CUDA_ERROR_INVALID_VALUE, "read of a word that was never written");
			std::memcpy((char *)to + 4 * i, &words[i].value, 4);
		}
		state.counts["received"] += bytes);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
	SERVE(Context,
		char *log = nullptr;
		size_t room = 0;
		for (unsigned i = 0; i < count; i++) {
			if (options[i] == CU_JIT_ERROR_LOG_BUFFER) log = (char *)values[i];
			else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) room = size_t(values[i]);
			else require(false, CUDA_ERROR_INVALID_VALUE, "unknown option");
		}
		require(image && !log == !room, CUDA_ERROR_INVALID_VALUE, "no image, or a log without its size");
		try {
			state.modules.push_back(Parser(state.settings["garble"] ? "garbled" : (const char *)image).kernels);
		} catch (const std::exception &error) {
			std::snprintf(log, room, "%s", error.what());
			return CUDA_ERROR_INVALID_PTX;
		}
		give(module, &state.modules.back()));
}

CUresult cuModuleUnload(CUmodule module) { SERVE(Context, state.modules.erase(findModule(module))); }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
	SERVE(Context,
		for (Kernel &kernel : *findModule(module)) {
			if (kernel.name == name) return give(function, &kernel);
		}
		require(false, CUDA_ERROR_NOT_FOUND, "no such kernel"));
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream, void **params, void **extra) {
	SERVE(Context,
		const Kernel &kernel = findKernel(function);
		require(gridX > 0 && gridX < 1u << 31 && gridY == 1 && gridZ == 1, CUDA_ERROR_INVALID_VALUE, "bad grid");
		require(blockX == kernel.maxThreads && blockY == 1 && blockZ == 1, CUDA_ERROR_INVALID_VALUE, "not the kernel's group size");
		require(!sharedBytes && !stream && !extra, CUDA_ERROR_INVALID_VALUE, "only kernelParams on the default stream");
		require(params, CUDA_ERROR_INVALID_VALUE, "no parameters");
		for (size_t i = 0; i < kernel.params.size(); i++) {
			require(params[i], CUDA_ERROR_INVALID_VALUE, "too few parameters");
			// Orrery keeps each argument in 8 bytes, and all of its 8-byte ones are buffers.
			const u64 value = *(u64 *)params[i];
			const bool buffer = kernel.params[i].second == 8;
			require(buffer ? !value || state.machine.global.count(value) : value >> 32 == 0, CUDA_ERROR_INVALID_VALUE,
			        buffer ? "a parameter is not a live buffer" : "a parameter does not fit 32 bits");
		}
		state.machine.flaw = Flaw(state.settings["flaw"]);
		try {
			state.machine.launch(kernel, gridX, blockX, params);
		} catch (const std::exception &error) {
			// As on a GPU, the launch succeeds and a later call fails.
			state.misuse += string(error.what()) + "\n";
			state.sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
		});
}

void standin_reset() { state = State(); }

void standin_set(const char *setting, u64 value) { state.settings[setting] = value; }

// standin_fail makes the n-th call of a function from now fail.
void standin_fail(const char *function, u64 n) {
	state.failing = function;
	state.failingCall = state.counts[function] + n;
}

// standin_count returns a function's calls, or the bytes "sent", "received" or in use at the "peak".
u64 standin_count(const char *what) { return state.counts[what]; }

// standin_audit writes a line for each misuse and for each thing that is still held.
void standin_audit(char *text, size_t room) {
	string audit = state.misuse;
	if (state.used) audit += "leaked memory\n";
	if (!state.modules.empty()) audit += "leaked a module\n";
	if (state.retains) audit += "leaked the context\n";
	if (state.pushes) audit += "left the context on a thread\n";
	std::snprintf(text, room, "%s", audit.c_str());
}
}
