package org.baobabowl.protege.python;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public final class PlatformTest {
    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private Path home() {
        return folder.getRoot().toPath();
    }

    private Path install(String file) throws IOException {
        Path path = home().resolve(file);
        Files.createDirectories(path.getParent());
        return Files.createFile(path);
    }

    @Test
    public void windowsFindsInstallationsThatAreNotOnThePath() throws IOException {
        Path forOneUser = install("App Data/Programs/Python/Python312/python.exe");
        Path forEveryone = install("Program Files/Python311/python.exe");
        Path launcher = install("Windows/py.exe");
        Map<String, String> variables = Map.of(
                "LOCALAPPDATA", home() + "/App Data",
                "ProgramFiles", home() + "/Program Files",
                "Path", "\0garbled" + File.pathSeparator + home() + "/Windows");
        assertEquals(List.of(forOneUser, forEveryone, launcher), Platform.WINDOWS.candidates(home(), variables));
    }

    @Test
    public void macosLooksBeyondThePathAndLeavesApplesStubAlone() throws IOException {
        Path conda = install("miniforge3/bin/python3");
        List<Path> found = Platform.MACOS.candidates(home(), Map.of("PATH", "/usr/bin"));
        assertTrue(found.contains(conda));
        assertFalse(found.contains(Path.of("/usr/bin/python3")));
    }

    @Test
    public void aVersionThatHasWheelsComesFirst() throws IOException {
        Path unknown = install("first/python3");
        Path known = install(".local/bin/python3.12");
        assertEquals(List.of(known, unknown), Platform.LINUX.candidates(home(), Map.of("PATH", home() + "/first")));
    }
}
