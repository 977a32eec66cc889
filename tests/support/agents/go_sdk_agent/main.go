// An ordinary agent on the stock Go SDK: it asks a question, then completes.
package main

import (
	"context"
	"fmt"
	"iter"
	"log"
	"net"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"google.golang.org/grpc"
)

func execute(_ context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	var events []a2a.Event
	if call.StoredTask == nil {
		question := a2a.NewMessageForTask(a2a.MessageRoleAgent, call, a2a.NewTextPart("Which pier?"))
		events = []a2a.Event{
			a2a.NewSubmittedTask(call, call.Message),
			a2a.NewStatusUpdateEvent(call, a2a.TaskStateInputRequired, question),
		}
	} else {
		events = []a2a.Event{
			a2a.NewStatusUpdateEvent(call, a2a.TaskStateWorking, nil),
			a2a.NewArtifactEvent(call, a2a.NewTextPart("You said: "+call.Message.Parts[0].Text())),
			a2a.NewStatusUpdateEvent(call, a2a.TaskStateCompleted, nil),
		}
	}
	return func(yield func(a2a.Event, error) bool) {
		for _, event := range events {
			if !yield(event, nil) {
				return
			}
		}
	}
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func main() {
	httpListener, grpcListener := listen(), listen()
	url := "http://" + httpListener.Addr().String()
	card := &a2a.AgentCard{
		Name:        "Go SDK Agent",
		Description: "Repeats what you say.",
		Version:     "1.0.0",
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(url+"/jsonrpc", a2a.TransportProtocolJSONRPC),
			a2a.NewAgentInterface(url, a2a.TransportProtocolHTTPJSON),
			a2a.NewAgentInterface(grpcListener.Addr().String(), a2a.TransportProtocolGRPC),
		},
		Capabilities:       a2a.AgentCapabilities{Streaming: true},
		DefaultInputModes:  []string{"text/plain"},
		DefaultOutputModes: []string{"text/plain"},
		Skills: []a2a.AgentSkill{
			{ID: "repeat", Name: "Repeat", Description: "Repeats.", Tags: []string{"chat"}},
		},
	}
	handler := a2asrv.NewHandler(a2asrv.AgentExecutorFunc(execute))

	grpcServer := grpc.NewServer()
	a2agrpc.NewHandler(handler).RegisterWith(grpcServer)
	go func() { log.Fatal(grpcServer.Serve(grpcListener)) }()

	mux := http.NewServeMux()
	mux.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewStaticAgentCardHandler(card))
	mux.Handle("/jsonrpc", a2asrv.NewJSONRPCHandler(handler))
	mux.Handle("/", a2asrv.NewRESTHandler(handler))
	fmt.Println(url)
	log.Fatal(http.Serve(httpListener, mux))
}
