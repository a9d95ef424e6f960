package audit

import (
	"cmp"
	"strings"
	"sync"

	"github.com/ctxcost/ctxcost/internal/format"
)

// A field is one thing that a log may say of a call, under many names.
type field uint8

const (
	unknownField field = iota

	inputField      // leaves cached tokens out, unless a cachedField stands beside it
	promptField     // includes cached tokens
	readField       // as Anthropic names it
	cachedField     // as OpenAI and Gemini name it
	writeField      // of every lifetime
	shortWriteField // 5 minutes or 30
	longWriteField  // 1 hour or 12
	outputField
	thoughtField    // Gemini leaves these out of its output
	toolPromptField // and these out of its prompt
	compactionInputField
	compactionOutputField
	searchField

	modelField
	responseIDField
	idField // of a response, a request or just a row
	sessionField
	agentField
	kindField
	tierField
	regionField
	speedField
	proxyHitField // LiteLLM answered from its own cache
	timeField
	periodField // the start of a row that sums many calls
	endField
	firstTokenAtField
	firstTokenMillisField
	firstTokenSecondsField
	millisField
	secondsField
	iterationsField
	listField // holds more records
	fieldCount
)

// names gives each field's paths, best first, without the wrappers that lead to them.
func names() map[field]string {
	return map[field]string{
		inputField:  "uncached_input_tokens input_tokens",
		promptField: "prompt_tokens promptTokenCount total_input_tokens gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens",
		readField: "cache_read_input_tokens cache_read_tokens cache_read gen_ai.usage.cache_read.input_tokens " +
			"cacheReadInputTokenCount",
		cachedField: "input_tokens_details.cached_tokens prompt_tokens_details.cached_tokens cached_tokens input_cached_tokens " +
			"cachedContentTokenCount total_cached_tokens",
		writeField: "cache_creation_input_tokens cache_creation_tokens cache_write_tokens cache_write_input_tokens cache_write " +
			"input_tokens_details.cache_write_tokens prompt_tokens_details.cache_write_tokens prompt_tokens_details.cache_creation_tokens " +
			"gen_ai.usage.cache_write.input_tokens gen_ai.usage.cache_creation.input_tokens cacheWriteInputTokenCount",
		shortWriteField:        writeNames("ephemeral_5m_input_tokens", "ttl_30m_tokens"),
		longWriteField:         writeNames("ephemeral_1h_input_tokens", "ttl_12h_tokens"),
		outputField:            "output_tokens completion_tokens candidatesTokenCount total_output_tokens gen_ai.usage.output_tokens gen_ai.usage.completion_tokens",
		thoughtField:           "thoughtsTokenCount total_thought_tokens",
		toolPromptField:        "toolUsePromptTokenCount",
		compactionInputField:   "compaction.input_tokens",
		compactionOutputField:  "compaction.output_tokens",
		searchField:            "server_tool_use.web_search_requests web_search_requests",
		modelField:             "modelVersion gen_ai.response.model model gen_ai.request.model request.model model_name model_id",
		responseIDField:        "response.id gen_ai.response.id message.id",
		idField:                "id request_id spanId",
		sessionField:           "session_id gen_ai.conversation.id conversation_id",
		agentField:             "agent_id",
		kindField:              "gen_ai.operation.name name type",
		tierField:              "service_tier",
		regionField:            "inference_geo",
		speedField:             "speed",
		proxyHitField:          "cache_hit",
		timeField:              strings.Join(format.TimeNames(), " "),
		periodField:            "starting_at",
		endField:               "end_time end_time_unix_nano",
		firstTokenAtField:      "completionStartTime",
		firstTokenMillisField:  "ttft_ms time_to_first_token_ms first_token_ms",
		firstTokenSecondsField: "gen_ai.response.time_to_first_chunk first_token_seconds",
		millisField:            "duration_ms latency_ms request_duration_ms",
		secondsField:           "duration_seconds latency_seconds",
		iterationsField:        "iterations",
		listField:              "data results logs records resourceSpans scopeSpans spans resourceLogs scopeLogs logRecords",
	}
}

func writeNames(anthropic, openAI string) string {
	return strings.Join([]string{
		anthropic, "cache_creation." + anthropic, "prompt_tokens_details.cache_creation_token_details." + anthropic,
		openAI, "input_tokens_details.cache_write_tokens_details." + openAI, "prompt_tokens_details.cache_write_tokens_details." + openAI,
	}, " ")
}

// wrappers are the objects searched for usage. Others are not: a transcript
// repeats a subagent's totals inside a tool's result, and a tool's input may say anything.
const wrappers = "usage usageMetadata usage_object additional_usage_values message response result body " +
	"attributes metadata event data payload anthropic standard_logging_object"

// A path is a place in a record, reached by keys. Paths form a tree that grows as a
// decoder meets keys, so that each spelling is looked up once. Nil leads to no field.
type path struct {
	key     string // the keys so far, as one format.ColumnKey; "" in a wrapper
	wrapper string // the one last entered
	field   field
	rank    uint8 // the lowest wins when a record names a field twice
	next    map[string]*path
}

// knownPaths holds every name and every start of one.
var knownPaths = sync.OnceValue(func() map[string]path {
	known := map[string]path{}
	for field, list := range names() {
		for rank, name := range strings.Fields(list) {
			key := format.ColumnKey(name)
			for end := range key {
				known[key[:end]] = path{key: key[:end], field: known[key[:end]].field, rank: known[key[:end]].rank}
			}
			known[key] = path{key: key, field: field, rank: uint8(rank)}
		}
	}
	return known
})

// step follows a JSON key or a column's name, which may hold several keys joined by dots.
func (p *path) step(key string) *path {
	const mostRemembered = 500
	next, seen := p.next[key]
	if seen {
		return next
	}
	next = p.find(key)
	if p.next == nil {
		p.next = map[string]*path{}
	}
	if len(p.next) < mostRemembered {
		p.next[strings.Clone(key)] = next
	}
	return next
}

func (p *path) find(key string) *path {
	if format.ColumnKey(key) == "" {
		return nil
	}
	joined := p.key
	for part := range strings.SplitSeq(key, ".") {
		if part = format.ColumnKey(part); joined != "" || !isWrapper(part) {
			joined += part
		}
	}
	whole := cmp.Or(p.key, p.wrapper) + format.ColumnKey(key) // "message.id" is a name of its own
	for _, spelling := range []string{whole, joined} {
		if known, ok := knownPaths()[spelling]; ok && (known.field != unknownField || spelling == joined) {
			known.key, known.wrapper = joined, format.ColumnKey(key)
			return &known
		}
	}
	return nil
}

func (p *path) isPromptSize() bool {
	return p != nil && (p.field == inputField || p.field == promptField)
}
func (p *path) isWrapper() bool { return p != nil && p.field == unknownField && p.key == "" }

func isWrapper(key string) bool {
	for wrapper := range strings.FieldsSeq(wrappers) {
		if format.ColumnKey(wrapper) == key {
			return true
		}
	}
	return false
}
