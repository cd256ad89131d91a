// Package llms links the clients of OpenAI-compatible servers, Anthropic and
// Gemini into a program. Import it for its effect, and set models.main.provider:
//
//	import _ "github.com/orrery/orrery/sim/llms"
//
// A program that asks no language model leaves it out, and builds without their SDKs.
package llms

import (
	// Each registers itself.
	_ "github.com/orrery/orrery/internal/models/chat/anthropic"
	_ "github.com/orrery/orrery/internal/models/chat/gemini"
	_ "github.com/orrery/orrery/internal/models/chat/openai"
)
