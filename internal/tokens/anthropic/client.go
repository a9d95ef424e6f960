// Package anthropic asks Anthropic's count_tokens endpoint, and keeps the
// answers. It is the only code in the program that sends a document's text
// anywhere. The key goes into one request header, and into nothing else.
package anthropic

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	// DefaultURL is the address of Anthropic's API.
	DefaultURL = "https://api.anthropic.com"
	// Concurrency is the most requests that a Client has in flight.
	Concurrency = 8

	maxAttempts    = 7
	firstBackoff   = 500 * time.Millisecond
	maxRetryAfter  = 5 * time.Minute
	requestTimeout = 2 * time.Minute
	maxReplyBytes  = 1 << 16
	// A text that is refused as too large at this size will be refused at any.
	minSplitBytes = 256
	// cutMargin is how many tokens a cut in the text can add or take away.
	cutMargin = 2
)

var errTooLarge = errors.New("count_tokens refused even a short text as too large")

// An Answer is the tokens of a text. It has a margin if the text went in parts.
type Answer struct {
	Tokens int `json:"tokens"`
	Margin int `json:"margin,omitempty"`
}

// A Client counts for one model. It is safe for concurrent use.
type Client struct {
	url, key, model string
	http            http.Client
	slots           chan struct{}
	sleep           func(context.Context, time.Duration) error

	frameMu    sync.Mutex
	frame      int // what a message costs besides its text
	frameKnown bool
}

// NewClient returns a Client for the API at baseURL.
func NewClient(baseURL, key, model string) *Client {
	return &Client{
		url:   strings.TrimSuffix(baseURL, "/") + "/v1/messages/count_tokens",
		key:   strings.TrimSpace(key),
		model: model,
		http: http.Client{
			Timeout: requestTimeout,
			// A redirect would take the key and the text to an address that the user did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		slots: make(chan struct{}, Concurrency),
		sleep: sleep,
	}
}

// Count returns the tokens of text, less the frame of the message that carried it.
func (c *Client) Count(ctx context.Context, text []byte) (Answer, error) {
	if len(bytes.TrimSpace(text)) == 0 { // the API refuses it; a token holds from 1 byte to many
		return Answer{len(text) / 2, (len(text) + 1) / 2}, nil
	}
	frame, err := c.measureFrame(ctx)
	if err != nil {
		return Answer{}, err
	}
	tokens, err := c.ask(ctx, text)
	if !errors.Is(err, errTooLarge) || len(text) < minSplitBytes {
		return Answer{Tokens: max(tokens-frame, 0)}, err
	}
	cut := middle(text)
	first, err := c.Count(ctx, text[:cut])
	if err != nil {
		return Answer{}, err
	}
	second, err := c.Count(ctx, text[cut:])
	return Answer{first.Tokens + second.Tokens, first.Margin + second.Margin + cutMargin}, err
}

// middle returns a place near the middle of text: before a line end if there is one, since those are free at the end of a message.
func middle(text []byte) int {
	cut := len(text) / 2
	if i := bytes.IndexByte(text[cut:cut+cut/2], '\n'); i >= 0 {
		return cut + i
	}
	for cut > len(text)/4 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return cut
}

// measureFrame asks about a text of one token, since the size of the frame is not documented.
func (c *Client) measureFrame(ctx context.Context) (int, error) {
	c.frameMu.Lock()
	defer c.frameMu.Unlock()
	if !c.frameKnown {
		tokens, err := c.ask(ctx, []byte("a"))
		if err != nil {
			return 0, err
		}
		c.frame, c.frameKnown = tokens-1, true
	}
	return c.frame, nil
}

// ask returns input_tokens for one message, trying again while the failure may pass.
func (c *Client) ask(ctx context.Context, text []byte) (int, error) {
	if c.key == "" {
		return 0, errors.New("--counting api has text to ask about, and ANTHROPIC_API_KEY is not set")
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }() // held while waiting, so that a rate limit slows every caller
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	body, err := json.Marshal(map[string]any{
		"model":    c.model,
		"messages": []map[string]string{{"role": "user", "content": string(text)}},
	})
	if err != nil {
		return 0, err
	}
	for attempt := 1; ; attempt++ {
		tokens, err := c.post(ctx, body)
		passing, ok := errors.AsType[passingError](err)
		if !ok {
			return tokens, err
		}
		if attempt == maxAttempts {
			return 0, fmt.Errorf("%w; gave up after %d attempts", err, attempt)
		}
		backoff := firstBackoff << (attempt - 1)
		if err := c.sleep(ctx, max(passing.retryAfter, backoff/2+rand.N(backoff/2))); err != nil {
			return 0, err
		}
	}
}

// A passingError is worth another attempt.
type passingError struct {
	error
	retryAfter time.Duration
}

type reply struct {
	InputTokens int `json:"input_tokens"`
	Error       struct{ Message string }
}

func (c *Client) post(ctx context.Context, body []byte) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" {
		return 0, errors.New("ANTHROPIC_BASE_URL is not an address such as " + DefaultURL)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", "2023-06-01")
	request.Header.Set("X-Api-Key", c.key)
	response, err := c.http.Do(request)
	if err != nil {
		return 0, passingError{error: fmt.Errorf("count_tokens: %w", err)}
	}
	defer response.Body.Close()

	var r reply
	err = json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&r) // a proxy's errors are not JSON
	switch {
	case response.StatusCode != http.StatusOK:
		return 0, c.refusal(response, r.Error.Message)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return 0, passingError{error: errors.New("count_tokens: the answer was cut short")}
	case r.InputTokens <= 0:
		return 0, errors.New("count_tokens answered without input_tokens; check ANTHROPIC_BASE_URL")
	}
	return r.InputTokens, nil
}

// refusal turns an answer other than 200 into the error that says what to do next.
func (c *Client) refusal(response *http.Response, message string) error {
	status := response.StatusCode
	err := fmt.Errorf("count_tokens answered %d %q", status, strings.ReplaceAll(message, c.key, "[key]"))
	seconds, missing := strconv.ParseFloat(response.Header.Get("Retry-After"), 64)
	switch {
	case status == http.StatusRequestEntityTooLarge, status == http.StatusBadRequest && strings.Contains(message, "too long"):
		return errTooLarge
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w; check ANTHROPIC_API_KEY", err)
	case status == http.StatusTooManyRequests && missing != nil:
		return fmt.Errorf("%w; with no retry-after, that is a spend limit, which waiting will not clear", err)
	case seconds > maxRetryAfter.Seconds():
		return fmt.Errorf("%w; run again in %.0f seconds", err, seconds)
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return passingError{err, time.Duration(seconds * float64(time.Second))}
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
