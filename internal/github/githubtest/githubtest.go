// Package githubtest is a stand-in, on loopback, for the comments of one pull request in GitHub's API.
package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

// The pull request that a Server holds, and the token that it takes.
const (
	Repository = "owner/docs"
	Number     = 7
	Token      = "stand-in-token"
)

// A Server keeps comments as the API does: in pages, and within its limit on size.
type Server struct {
	URL string

	lock     sync.Mutex
	comments []string
	requests []string
	readOnly bool
}

// Start serves comments that others have already written. A read-only server answers writes as it does a fork's.
func Start(tb testing.TB, readOnly bool, comments ...string) *Server {
	s := &Server{comments: comments, readOnly: readOnly}
	routes, issues := http.NewServeMux(), " /repos/"+Repository+"/issues/"
	routes.HandleFunc(fmt.Sprint("GET", issues, Number, "/comments"), s.list)
	routes.HandleFunc(fmt.Sprint("POST", issues, Number, "/comments"), s.write)
	routes.HandleFunc("PATCH"+issues+"comments/{id}", s.write)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		defer s.lock.Unlock()
		s.requests = append(s.requests, r.Method)
		if r.Header.Get("Authorization") != "Bearer "+Token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Comments returns the text of each comment, oldest first.
func (s *Server) Comments() []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.comments)
}

// Requests returns the methods of the requests since it was last called.
func (s *Server) Requests() (methods []string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	methods, s.requests = s.requests, nil
	return methods
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	if page*size < len(s.comments) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, s.URL, r.URL.Path, size, page+1))
	}
	list := []map[string]any{}
	for i := (page - 1) * size; i < min(page*size, len(s.comments)); i++ {
		list = append(list, map[string]any{"id": i + 1, "body": s.comments[i]})
	}
	_ = json.NewEncoder(w).Encode(list)
}

func (s *Server) write(w http.ResponseWriter, r *http.Request) {
	var comment struct{ Body string }
	id, _ := strconv.Atoi(r.PathValue("id"))
	switch err := json.NewDecoder(r.Body).Decode(&comment); {
	case s.readOnly:
		w.WriteHeader(http.StatusForbidden)
	case err != nil || utf8.RuneCountInString(comment.Body) > 65536:
		w.WriteHeader(http.StatusUnprocessableEntity)
	case id == 0:
		s.comments = append(s.comments, comment.Body)
		w.WriteHeader(http.StatusCreated)
	default:
		s.comments[id-1] = comment.Body
	}
}
