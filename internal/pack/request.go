package pack

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/ctxcost/ctxcost/calc"
)

// A Request is a Messages API request, all but the prefix.
type Request struct {
	Model        string
	MaxTokens    int
	InferenceGeo string          // "" leaves it to the account
	Instructions string          // go ahead of the prefix; may be empty
	Lifetimes    []calc.Lifetime // one for each segment
	Question     string
}

// Lifetimes gives each of the segments a lifetime, repeating the last of those asked for.
func Lifetimes(asked []calc.Lifetime, segments int) ([]calc.Lifetime, error) {
	lifetimes := make([]calc.Lifetime, max(segments, len(asked)))
	for i := range lifetimes {
		lifetimes[i] = asked[min(i, len(asked)-1)]
		if i > 0 && lifetimes[i] > lifetimes[i-1] {
			return nil, fmt.Errorf("a %s breakpoint cannot follow a %s one; put longer lifetimes first", lifetimes[i], lifetimes[i-1])
		}
	}
	return lifetimes[:segments], nil
}

// WriteRequest writes a request body with a system block for each segment, and
// the question last. The blocks' texts, joined, are the prefix, whose SHA-256 it returns.
func (p Prefix) WriteRequest(w io.Writer, r Request) (string, error) {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "{\n  \"model\": \"%s\",\n  \"max_tokens\": %d,\n", escape(r.Model), r.MaxTokens)
	if r.InferenceGeo != "" {
		fmt.Fprintf(out, "  \"inference_geo\": \"%s\",\n", escape(r.InferenceGeo))
	}
	const openBlock = `    {"type": "text", "text": "`
	fmt.Fprint(out, "  \"system\": [\n", openBlock)
	if r.Instructions != "" {
		fmt.Fprintf(out, "%s\"},\n%s", escape(r.Instructions), openBlock)
	}
	open := 0
	closeBlock := func() {
		fmt.Fprintf(out, `", "cache_control": {"type": "ephemeral", "ttl": "%s"}}`, r.Lifetimes[open])
	}
	digest, err := p.each(func(segment int, document []byte) error {
		if segment != open {
			closeBlock()
			fmt.Fprint(out, ",\n", openBlock)
			open = segment
		}
		_, err := out.Write(escape(string(document)))
		return err
	})
	if err != nil {
		return "", err
	}
	closeBlock()
	fmt.Fprintf(out, "\n  ],\n  \"messages\": [{\"role\": \"user\", \"content\": \"%s\"}]\n}\n", escape(r.Question))
	return digest, out.Flush()
}

// escape is text as it stands inside a JSON string.
func escape(text string) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return quoted.Bytes()[1 : quoted.Len()-len("\"\n")]
}
