package org.baobabowl.protege.model;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.functional.parser.OWLFunctionalSyntaxOWLParser;
import org.semanticweb.owlapi.functional.renderer.FunctionalSyntaxObjectRenderer;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.manchestersyntax.renderer.ManchesterOWLSyntaxOWLObjectRendererImpl;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLEntity;
import org.semanticweb.owlapi.model.OWLObject;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;
import org.semanticweb.owlapi.model.OWLOntologyLoaderConfiguration;
import org.semanticweb.owlapi.model.OWLOntologyManager;
import org.semanticweb.owlapi.model.OWLRuntimeException;
import org.semanticweb.owlapi.util.DefaultPrefixManager;
import org.semanticweb.owlapi.util.SimpleShortFormProvider;

/** OWL as it crosses the bridge: always with full IRIs, never with renderings. */
public final class Syntax {
    private static final ThreadLocal<OWLOntologyManager> MANAGER =
            ThreadLocal.withInitial(OWLManager::createOWLOntologyManager);
    private static final OWLOntology EMPTY = emptyOntology();

    private Syntax() {}

    /** A writer of functional syntax, for one thread at a time. */
    public static Function<OWLObject, String> functional() {
        StringWriter text = new StringWriter();
        FunctionalSyntaxObjectRenderer renderer = new FunctionalSyntaxObjectRenderer(EMPTY, text);
        DefaultPrefixManager none = new DefaultPrefixManager();
        none.clear();
        renderer.setPrefixManager(none);
        return object -> {
            text.getBuffer().setLength(0);
            object.accept(renderer);
            return text.toString();
        };
    }

    public static String manchester(OWLObject object) {
        ManchesterOWLSyntaxOWLObjectRendererImpl renderer = new ManchesterOWLSyntaxOWLObjectRendererImpl();
        renderer.setShortFormProvider(new SimpleShortFormProvider() {
            @Override
            public String getShortForm(OWLEntity entity) {
                return entity.getIRI().toQuotedString();
            }
        });
        return renderer.render(object);
    }

    /** With short names, for a message made off the Swing thread, where Protégé's renderings are not safe to use. */
    public static String brief(OWLObject object) {
        return new ManchesterOWLSyntaxOWLObjectRendererImpl().render(object).replaceAll("\\s+", " ");
    }

    /** Reads ontology annotations and then axioms, in functional syntax, and gives what is taken from them. */
    static <T> T parse(Iterable<String> lines, Function<OWLOntology, T> take) {
        OWLOntology ontology = emptyOntology();
        StringDocumentSource source = new StringDocumentSource("Ontology(\n" + String.join("\n", lines) + "\n)");
        try {
            new OWLFunctionalSyntaxOWLParser().parse(source, ontology, new OWLOntologyLoaderConfiguration());
            return take.apply(ontology);
        } catch (IOException impossible) {
            throw new OWLRuntimeException(impossible);
        } finally {
            MANAGER.get().removeOntology(ontology);
        }
    }

    /** Empty if the OWL API has no such axiom. */
    public static Optional<OWLAxiom> axiom(String functional) {
        try {
            return parse(List.of(functional), ontology -> ontology.getAxioms().stream()
                    .findFirst());
        } catch (OWLRuntimeException unreadable) {
            return Optional.empty();
        }
    }

    private static OWLOntology emptyOntology() {
        try {
            return MANAGER.get().createOntology();
        } catch (OWLOntologyCreationException impossible) {
            throw new OWLRuntimeException(impossible);
        }
    }
}
